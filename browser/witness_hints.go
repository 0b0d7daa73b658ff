package browser

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// hints tell which texts cannot hold a secret that only the page knows, for when
// it cannot be asked. Each is from hintsOf in the page script witness.js: how many
// of a secret's first letters and digits it covers, and 16 bits of their hash.
type hints map[string]bool

const (
	hintWidth = 6
	maxHints  = 5000
	anyText   = "any"
)

func (h hints) add(list string) {
	for hint := range strings.FieldsSeq(list) {
		if len(h) >= maxHints {
			hint = anyText
		}
		h[hint] = true
	}
}

// match reports whether a text may hold one of the secrets.
func (h hints) match(text string) bool {
	bare := []byte(strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return -1
	}, text))
	for from := range bare {
		hash := fnv.New32a()
		for width := 1; width <= hintWidth && from+width <= len(bare); width++ {
			hash.Write(bare[from+width-1 : from+width])
			if h[strconv.Itoa(width)+":"+strconv.Itoa(int(hash.Sum32()>>16))] {
				return true
			}
		}
	}
	return h[anyText]
}

// entry is text that we enter. Only the tab's event listener calls explains.
type entry struct {
	text string
	// A field's hint stays the same for most keys, so the latest answer is kept.
	hint    string
	matched bool
}

// explains reports whether a field with these hints got its value from the entry,
// and not from the person or the page. The first hint is of the value as it is.
func (e *entry) explains(list string) bool {
	if e == nil || e.text == "" {
		return false
	}
	first, _, _ := strings.Cut(list, " ")
	if first != "" && first != e.hint {
		e.hint, e.matched = first, hints{first: true}.match(e.text)
	}
	return first == "" || e.matched
}
