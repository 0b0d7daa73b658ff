package redact

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeBytes begin the escapes of URLs, JSON, HTML and form-encoded spaces.
const escapeBytes = `%\&+`

func escapeBit(b byte) uint8 {
	switch b {
	case '%':
		return 1
	case '\\':
		return 2
	case '&':
		return 4
	case '+':
		return 8
	}
	return 0
}

// A needle is a secret to look for. Encoders disagree on which characters to
// escape, so no list of escaped forms is complete; the text is decoded as it is
// compared instead.
type needle struct {
	text      string // with one space for each run of white space
	escapes   uint8  // the escapeBit of each of its bytes
	wholeOnly bool
}

func newNeedle(secret string, wholeOnly bool) needle {
	n := needle{text: strings.Join(strings.Fields(secret), " "), wholeOnly: wholeOnly}
	for i := range len(n.text) {
		n.escapes |= escapeBit(n.text[i])
	}
	return n
}

// matchEnd returns the end of the longest match at start, or start if none.
func (n needle) matchEnd(text string, start int) int {
	end := start
	// A secret's own % may stand as "%" or as "%25", but the same way
	// throughout. Try each subset of its escape bytes as standing for themselves.
	for plain := n.escapes; ; plain = (plain - 1) & n.escapes {
		length := n.match(text[start:], plain)
		if length > 0 && (!n.wholeOnly || !endsInWord(text[:start]) && !startsWithWord(text[start+length:])) {
			end = max(end, start+length)
		}
		if plain == 0 {
			return end
		}
	}
}

// beginsWith reports whether all of text spells the start of the needle.
func (n needle) beginsWith(text string) bool {
	return n.match(text, 0) == ranOut || n.match(text, n.escapes) == ranOut
}

const ranOut = -1

// match returns how many bytes at the start of text spell the needle; or 0; or
// ranOut if the text agrees with it and ends first.
func (n needle) match(text string, plain uint8) int {
	at, afterSpace := 0, false
	for _, want := range n.text {
		for {
			if at == len(text) {
				return ranOut
			}
			got, size := want, 1
			if rune(text[at]) != want || plain&escapeBit(text[at]) == 0 {
				got, size = decode(text[at:])
			}
			at += size
			if got == want || want == ' ' && unicode.IsSpace(got) {
				break
			}
			if !afterSpace || !unicode.IsSpace(got) {
				return 0
			}
		}
		afterSpace = want == ' '
	}
	return at
}

// isWord reports whether r continues a token. The underscore does, which keeps
// a PIN from spoiling "ref_1234"; scripts written without spaces do not.
func isWord(r rune) bool {
	const firstEastAsian = 0x2E80
	return r == '_' || r < firstEastAsian && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func startsWithWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isWord(r)
}

func endsInWord(text string) bool {
	// The last letter or digit may belong to an escape: \n, %20 or \u003e.
	for _, size := range [...]int{2, 3, 6} {
		if len(text) >= size && escapeBit(text[len(text)-size]) != 0 {
			if _, n := decode(text[len(text)-size:]); n == size {
				return false
			}
		}
	}
	r, _ := utf8.DecodeLastRuneInString(text)
	return isWord(r)
}

// decode returns the character that text starts with, undoing one escape, and
// how many bytes spell it. The standard decoders allocate, and refuse a text
// that is only partly theirs.
func decode(text string) (r rune, size int) {
	switch text[0] {
	case '+':
		return ' ', 1
	case '%':
		r, size = decodePercent(text)
	case '\\':
		r, size = decodeBackslash(text)
	case '&':
		r, size = decodeEntity(text)
	}
	if size == 0 {
		return utf8.DecodeRuneInString(text)
	}
	return r, size
}

func decodePercent(text string) (rune, int) {
	var buf [utf8.UTFMax]byte
	n := 0
	for ; n < len(buf) && len(text) >= 3 && text[0] == '%'; n, text = n+1, text[3:] {
		b, ok := number(text[1:3], 16)
		if !ok {
			break
		}
		buf[n] = byte(b & 0xFF)
	}
	r, size := utf8.DecodeRune(buf[:n])
	return r, 3 * size
}

func decodeBackslash(text string) (rune, int) {
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`"'\/bfnrt`, text[1]); i >= 0 {
		return rune("\"'\\/\b\f\n\r\t"[i]), 2
	}
	r, ok := codeUnit(text)
	if !ok {
		return 0, 0
	}
	if low, ok := codeUnit(text[6:]); ok && utf16.IsSurrogate(r) {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}

func codeUnit(text string) (rune, bool) {
	if len(text) < 6 || text[:2] != `\u` {
		return 0, false
	}
	return number(text[2:6], 16)
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\'', "nbsp": '\u00a0'}

func decodeEntity(text string) (rune, int) {
	name, _, closed := strings.Cut(text[1:min(len(text), len("&#x0010FFFF;"))], ";")
	if !closed || len(name) < 2 {
		return 0, 0
	}
	var r rune
	var ok bool
	switch {
	case name[0] != '#':
		r, ok = entities[name]
	case name[1] == 'x' || name[1] == 'X':
		r, ok = number(name[2:], 16)
	default:
		r, ok = number(name[1:], 10)
	}
	if !ok {
		return 0, 0
	}
	return r, len(name) + 2
}

// number is strconv.ParseUint without the error, which allocates.
func number(digits string, base rune) (n rune, ok bool) {
	for _, c := range digits {
		digit := base
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			digit = c - '0'
		case 'a' <= lower && lower <= 'f':
			digit = lower - 'a' + 10
		}
		if digit >= base || n > unicode.MaxRune {
			return 0, false
		}
		n = n*base + digit
	}
	return n, digits != ""
}
