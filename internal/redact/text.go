package redact

import (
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
