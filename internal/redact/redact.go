// Package redact keeps secrets out of text: those it was told of, however they
// are escaped, and the credentials in addresses, headers and bodies.
package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Mask stands where a secret was.
const Mask = "[value redacted]"

// Shorter secrets than these occur in ordinary text all the time.
const (
	minLength         = 3 // to be scrubbed at all
	minInsideAnyToken = 5 // to be scrubbed as part of a longer word or number
)

// A Set holds known secrets. The zero value is an empty set, and a nil *Set
// stays empty. It is safe for concurrent use.
type Set struct {
	mu    sync.Mutex // serialises Add; readers take no lock
	known atomic.Pointer[known]
}

// known is one unchanging state of a Set.
type known struct {
	literals []string
	needles  []needle
	starts   [256]bool // the bytes at which a needle or a Mask can begin
}

func (s *Set) load() *known {
	if s == nil {
		return nil
	}
	return s.known.Load()
}

// Add makes secrets known. One of 3 or 4 characters is scrubbed only where it
// stands as a whole token, and a shorter one is ignored.
func (s *Set) Add(secrets ...string) {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, secret := range secrets {
		var k known
		if old := s.known.Load(); old != nil {
			k = *old // Appending leaves the part that readers see unchanged.
		}
		trimmed := strings.TrimSpace(secret)
		length := utf8.RuneCountInString(trimmed)
		if length < minLength || slices.Contains(k.literals, secret) {
			continue
		}
		k.literals = append(k.literals, secret)
		// A needle is found under one layer of escapes, so the escaped forms
		// find two: JSON in a query, or an address in an address.
		quoted := Quote(trimmed)
		query := url.QueryEscape(trimmed)
		forms := []string{trimmed, quoted[1 : len(quoted)-1], query, strings.ReplaceAll(query, "+", "%20")}
		slices.Sort(forms)
		for _, form := range slices.Compact(forms) {
			n := newNeedle(form, length < minInsideAnyToken)
			k.needles = append(k.needles, n)
			k.starts[n.text[0]] = true
		}
		for _, b := range []byte(escapeBytes + Mask[:1]) {
			k.starts[b] = true
		}
		s.known.Store(&k)
	}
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

// Literals returns the known secrets as they were added, less the ignored ones.
func (s *Set) Literals() []string {
	if k := s.load(); k != nil {
		return slices.Clone(k.literals)
	}
	return nil
}

// String returns text with Mask in place of each known secret, whether it is
// plain, escaped for a URL, JSON or HTML, or spaced differently. It allocates
// only if it finds one, and scrubbing its result again changes nothing.
func (s *Set) String(text string) string {
	k := s.load()
	// A new Mask can turn its neighbour into a whole token, so go round again.
	for changed := k != nil; changed; {
		text, changed = k.scrub(text)
	}
	return text
}

// scrub replaces each run of overlapping matches by one Mask. A Mask already
// there counts as a match, which shields it from a secret such as "value".
func (k *known) scrub(text string) (string, bool) {
	var out []byte
	copied := 0
	for start := 0; start < len(text); start++ {
		if !k.starts[text[start]] {
			continue
		}
		end := k.matchEnd(text, start)
		if end == start {
			continue
		}
		for i := start + 1; i < end; i++ {
			if k.starts[text[i]] {
				end = max(end, k.matchEnd(text, i))
			}
		}
		if text[start:end] != Mask {
			out = append(append(out, text[copied:start]...), Mask...)
			copied = end
		}
		start = end - 1
	}
	if out == nil {
		return text, false
	}
	return string(append(out, text[copied:]...)), true
}

// matchEnd returns the end of the longest match at start, or start if none.
func (k *known) matchEnd(text string, start int) int {
	end := start
	if strings.HasPrefix(text[start:], Mask) {
		end += len(Mask)
	}
	escaped := escapeBit(text[start]) != 0
	for _, n := range k.needles {
		if escaped || n.text[0] == text[start] {
			end = max(end, n.matchEnd(text, start))
		}
	}
	return end
}

// Error returns err with its text scrubbed, or nil for nil. errors.Is and
// errors.As see through it, to errors that are not scrubbed.
func (s *Set) Error(err error) error {
	if err == nil || s.load() == nil {
		return err
	}
	text := err.Error()
	if clean := s.String(text); clean != text {
		return &scrubbedError{clean, err}
	}
	return err
}

type scrubbedError struct {
	text  string
	cause error
}

func (e *scrubbedError) Error() string { return e.text }
func (e *scrubbedError) Unwrap() error { return e.cause }

// GoString keeps %#v from printing the cause.
func (e *scrubbedError) GoString() string { return e.text }

// Quote makes a JSON string of a page's text, so that it cannot pass for ours.
func Quote(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(b.String(), "\n")
}
