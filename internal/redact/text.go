package redact

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
)

var (
	wordWithValue = regexp.MustCompile("[^\\s\"'<>`]*[=@][^\\s\"'<>`]*")
	authorization = regexp.MustCompile(`\b(Bearer|bearer|Basic) +[\w.~+/=-]{8,}`)
	plainWord     = regexp.MustCompile(`^ *[A-Za-z][a-z]{0,19}\.?$`)
	webToken      = regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)
	labelledValue = regexp.MustCompile(`([\w-]+)('?: *)('[^'\n]+'|"[^"\n]+"|[^\s'",;{}\[\]]+)`)
	fieldTag      = regexp.MustCompile(`(?i)<(input|meta)\b(?:[^>"']|"[^"]*(?:"|$)|'[^']*(?:'|$))*`)
	attribute     = regexp.MustCompile(`([\w-]+)\s*=\s*("[^"]*"?|'[^']*'?|[^\s>]+)`)
)

// Text returns free text, such as a console line or markup, without known secrets
// or the credentials that can be told in it: those in addresses, forms and JSON,
// bearer tokens, values labelled like credentials, and hidden fields.
func (s *Set) Text(text string) string { return maskText(s.String(text)) }

func maskText(text string) string {
	text = fieldTag.ReplaceAllStringFunc(text, maskField)
	text = maskJSON(text, 0)
	text = authorization.ReplaceAllStringFunc(text, func(found string) string {
		if scheme, token, _ := strings.Cut(found, " "); !plainWord.MatchString(token) {
			return scheme + " " + Mask
		}
		return found
	})
	text = webToken.ReplaceAllString(text, Mask)
	// The space in a Mask must not split the word that holds it.
	const joined = "[value\x00redacted]"
	text = wordWithValue.ReplaceAllStringFunc(strings.ReplaceAll(text, Mask, joined), func(word string) string {
		return maskValue(strings.ReplaceAll(word, joined, Mask), 0)
	})
	return labelledValue.ReplaceAllStringFunc(strings.ReplaceAll(text, joined, Mask), func(pair string) string {
		parts := labelledValue.FindStringSubmatch(pair)
		isError := strings.HasSuffix(parts[1], "Error") || strings.HasSuffix(parts[1], "Exception")
		if isError || !isCredential(parts[1]) {
			return pair
		}
		return parts[1] + parts[2] + Mask
	})
}

// maskField masks the value of an input or meta tag that is hidden or named like a credential.
func maskField(tag string) string {
	secret := false
	for _, pair := range attribute.FindAllStringSubmatch(tag, -1) {
		switch value := strings.Trim(pair[2], `"'`); strings.ToLower(pair[1]) {
		case "type", "name", "id", "autocomplete":
			secret = secret || strings.EqualFold(value, "hidden") || isCredential(value)
		}
	}
	if !secret {
		return tag
	}
	return attribute.ReplaceAllStringFunc(tag, func(pair string) string {
		if name := attribute.FindStringSubmatch(pair)[1]; strings.EqualFold(name, "value") || strings.EqualFold(name, "content") {
			return name + `="` + Mask + `"`
		}
		return pair
	})
}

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

// AddEscaped is Add for secrets that may have been found in an address, a form or JSON.
func (s *Set) AddEscaped(found ...string) {
	for _, text := range found {
		s.Add(text)
		if plain, err := url.QueryUnescape(text); err == nil {
			s.Add(plain)
			text = plain
		}
		if json.Unmarshal([]byte(`"`+text+`"`), &text) == nil {
			s.Add(text)
		}
	}
}
