package redact

import (
	"encoding/json"
	"mime"
	"regexp"
	"strings"
)

// Body returns a request or response body without known secrets, or the values
// of JSON, form and multipart fields named like credentials. The rest stays as
// it was written, and a body that was cut short works too.
func (s *Set) Body(contentType, body string) string {
	body = s.String(body)
	switch media, params, _ := mime.ParseMediaType(contentType); {
	case strings.HasPrefix(media, "multipart/") && params["boundary"] != "":
		return maskMultipart(body, "--"+params["boundary"])
	case strings.Contains(media, "json"), media == "text/event-stream":
		return maskJSON(body, 0)
	case media == "application/x-www-form-urlencoded" && !looksLikeJSON(body):
		return maskParameters(body, 0)
	}
	// Pages send JSON and forms under any type: fetch calls a string text/plain.
	if masked := maskValue(body, 0); looksLikeJSON(body) || masked != body {
		return masked
	}
	return maskText(body)
}

func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n\ufeff")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") && !strings.HasPrefix(text, Mask)
}

// maskValue masks the credentials in text that may be JSON, an address or a form.
func maskValue(text string, depth int) string {
	switch {
	case looksLikeJSON(text):
		return maskJSON(text, depth)
	case !strings.ContainsAny(text, "=@"), strings.ContainsAny(strings.ReplaceAll(strings.TrimSpace(text), Mask, ""), " \n"):
		return text
	case strings.ContainsAny(upTo(text, "="), "/?#"):
		return maskURL(text, depth)
	}
	return maskParameters(text, depth)
}

// maskJSON scans for strings instead of parsing, since bodies come cut short,
// as several documents, or behind a prefix.
func maskJSON(text string, depth int) string {
	var out strings.Builder
	key, namedCredential := "", false
	for {
		start := strings.IndexByte(text, '"')
		if start < 0 {
			return out.String() + text
		}
		out.WriteString(text[:start])
		namedCredential = namedCredential && !strings.Contains(text[:start], "}")
		token := text[start : start+stringLength(text[start:])]
		text = text[start+len(token):]
		content := unquote(token)

		rest, isKey := strings.CutPrefix(trimSpace(text), ":")
		if !isKey {
			// Serialised forms come as {"name": "password", "value": "..."}.
			namedCredential = namedCredential || (key == "name" || key == "key") && isCredential(content)
			if depth < maxNesting {
				if masked := maskValue(content, depth+1); masked != content {
					token = Quote(masked)
				}
			}
			out.WriteString(token)
			continue
		}
		out.WriteString(token)
		key = content
		if !isCredential(key) && (!namedCredential || key != "value") {
			continue
		}
		rest = trimSpace(rest)
		switch value := rest[:valueLength(rest)]; value {
		case "", `""`, "null", "true", "false": // These hide nothing, and tell why a request failed.
		default:
			out.WriteString(text[:len(text)-len(rest)] + `"` + Mask + `"`)
			text = rest[len(value):]
		}
	}
}

func trimSpace(text string) string { return strings.TrimLeft(text, " \t\r\n") }

func unquote(token string) string {
	var content string
	if strings.Contains(token, `\`) && (json.Unmarshal([]byte(token), &content) == nil || json.Unmarshal([]byte(token+`"`), &content) == nil) {
		return content
	}
	return strings.Trim(token, `"`)
}

// stringLength measures the JSON string that text starts with.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// valueLength measures the JSON value that text starts with.
func valueLength(text string) int {
	if text == "" || !strings.Contains(`"{[`, text[:1]) {
		return len(upTo(text, ",}] \t\r\n"))
	}
	open := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += stringLength(text[i:]) - 1
		case '{', '[':
			open++
		case '}', ']':
			open--
		}
		if open == 0 {
			return i + 1
		}
	}
	return len(text)
}

var (
	blankLine = regexp.MustCompile(`\r?\n\r?\n`)
	partName  = regexp.MustCompile(`(?i)[; ]name=("[^"]*"|[^;\s]*)`)
)

func maskMultipart(body, boundary string) string {
	parts := strings.Split(body, boundary)
	for i, part := range parts {
		gap := blankLine.FindStringIndex(part)
		if gap == nil {
			continue
		}
		head, content := part[:gap[1]], part[gap[1]:]
		value := strings.TrimRight(content, "\r\n")
		masked := Mask
		if name := partName.FindStringSubmatch(head); name == nil || value == "" || !isCredential(name[1]) {
			masked = maskValue(value, 1)
		}
		parts[i] = head + masked + content[len(value):]
	}
	return strings.Join(parts, boundary)
}
