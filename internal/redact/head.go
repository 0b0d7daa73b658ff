package redact

import (
	"math"
	"regexp"
	"slices"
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
	// What looks like half an escape may be one, or may be the start of the secret itself.
	tail := max(len(text)-16, 0)
	start := k.unfinished(text)
	if whole := text[:tail] + halfEscape.ReplaceAllString(text[tail:], ""); whole != text {
		start = min(start, k.unfinished(whole))
	}
	if start > len(text) {
		return text
	}
	return text[:start] + Mask
}

// unfinished returns where a secret begins that text ends within, or math.MaxInt.
func (k *known) unfinished(text string) int {
	for start := 0; start+minLength <= len(text); start++ {
		if k.starts[text[start]] && slices.ContainsFunc(k.needles, func(n needle) bool { return n.beginsWith(text[start:]) }) {
			return start
		}
	}
	return math.MaxInt
}
