package a11y

import (
	"strings"
	"testing"
)

func FuzzASearchMatchesItsOwnWords(f *testing.F) {
	for _, seed := range []string{"Add to cart", "İstanbul ǅ ß", "购物车按钮abc", "ปุ่ม", "\xff × 🛒", "e\u0301\u0301", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		folded := foldWords(words)
		if strings.Contains(folded, "  ") {
			t.Errorf("%q folds to %q", words, folded)
		}
		terms := termsOf(words)
		for _, term := range terms {
			if !strings.Contains(folded, term.text) {
				t.Errorf("%q has the term %q, which is not in %q", words, term.text, folded)
			}
		}
		if got := []rune(excerpt(words, terms)); len(got) > maxExcerpt {
			t.Errorf("an excerpt has %d characters", len(got))
		}
	})
}
