package redact

import (
	"regexp"
)

var halfEscape = regexp.MustCompile(`(?:(?:%[[:xdigit:]]{2}){0,3}%[[:xdigit:]]?|(?:%[89A-Fa-f][[:xdigit:]]){1,3}|\\(?:u[[:xdigit:]]{0,3})?|&#?\w{0,8})$`)

// Head is String for text that was cut at its end. It also masks the start of a
// known secret that the cut went through.
func (s *Set) Head(text string) string {
	k := s.load()
	if k == nil {
		return text
	}
	text = s.String(text)
	whole := text
	if tail := max(len(text)-16, 0); len(text) > 0 {
		whole = text[:tail] + halfEscape.ReplaceAllString(text[tail:], "")
	}
	for start := 0; start+minLength <= len(whole); start++ {
		if !k.starts[whole[start]] {
			continue
		}
		for _, n := range k.needles {
			if n.beginsWith(whole[start:]) {
				return text[:start] + Mask
			}
		}
	}
	return text
}
