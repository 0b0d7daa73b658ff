package a11y

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// How much of an attribute a line shows, in characters. A read by ref shows all.
const (
	maxAddress = 40
	maxValue   = 1000
)

// String returns the node's own line: role "name" [ref_N] (states) key="value".
// Plain text is a quoted string alone.
func (n *Node) String() string { return string(n.appendLine(nil)) }

func (n *Node) appendLine(b []byte) []byte {
	if n.Role == RoleText && n.Ref == "" {
		b = appendQuoted(b, n.Name)
	} else if b = append(b, n.Role...); n.Name != "" {
		b = appendQuoted(append(b, ' '), n.Name)
	}
	if n.Ref != "" {
		b = append(append(append(b, " ["...), n.Ref...), ']')
	}
	if len(n.States) > 0 {
		b = append(append(append(b, " ("...), strings.Join(n.States, ", ")...), ')')
	}
	for _, a := range n.Attrs {
		value := a.Value
		if !n.is(whole) {
			if value = shorten(value, maxValue); a.Key == "href" {
				value = shortAddress(value)
			}
		}
		if value == "" {
			continue
		}
		b = append(append(append(b, ' '), a.Key...), '=')
		if isCount(a) {
			b = append(b, value...)
		} else {
			b = appendQuoted(b, value)
		}
	}
	return b
}

// isCount reports whether an attribute is a number that needs no quotes.
func isCount(a Attr) bool {
	switch a.Key {
	case "level", "min", "max", "outside", "more":
		return strings.Trim(a.Value, "0123456789") == ""
	}
	return false
}

// shortAddress returns as much of a link's address as is worth its tokens.
func shortAddress(address string) string {
	if address == "#" || strings.HasPrefix(address, "javascript:") {
		return ""
	}
	if len(address) <= maxAddress {
		return address
	}
	// Half an address leads nowhere, so keep only the parts that fit whole.
	site := len(originOf(address))
	end := max(strings.LastIndexAny(address[:maxAddress], "/?#"), site)
	if end == 0 || end >= len(address) {
		return shorten(address, max(maxAddress, site))
	}
	return address[:end+1] + "…"
}

// shorten cuts text to a number of characters, the last of which is then "…".
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	seen, end := 0, 0
	for i := range text {
		if seen++; seen == limit {
			end = i
		} else if seen > limit {
			return text[:end] + "…"
		}
	}
	return text
}

var plainBytes = func() (plain [256]bool) {
	for c := ' '; c < 0x7f; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

// appendQuoted appends a JSON string. It escapes whatever could end a line or
// turn text around, and nothing that would only cost tokens.
func appendQuoted(b []byte, text string) []byte {
	b = append(b, '"')
	var start, size int
	for i := 0; i < len(text); i += size {
		if size = 1; plainBytes[text[i]] {
			continue
		}
		var r rune
		var escaped string
		switch r, size = utf8.DecodeRuneInString(text[i:]); {
		case r == '"', r == '\\':
			escaped = `\` + string(r)
		case r == '\n':
			escaped = `\n`
		case r == '\t':
			escaped = `\t`
		case r < 0xa0, r >= 0x2028 && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
			escaped = fmt.Sprintf(`\u%04x`, r)
		case r == utf8.RuneError:
			escaped = string(r)
		default:
			continue
		}
		b, start = append(append(b, text[start:i]...), escaped...), i+size
	}
	return append(append(b, text[start:]...), '"')
}

// width counts characters as the strictest reader would, in UTF-16.
func width(line []byte) (chars int) {
	for _, c := range line {
		if c >= 0xf0 {
			chars += 2
		} else if utf8.RuneStart(c) {
			chars++
		}
	}
	return chars
}

func appendIndent(b []byte, depth int) []byte {
	for range depth {
		b = append(b, "  "...)
	}
	return b
}

// plural returns "1 line" or "2 lines".
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
