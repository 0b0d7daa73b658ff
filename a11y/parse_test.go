package a11y

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/cdp"
)

// RefCount returns the size of a tab's table of refs.
func RefCount(p *cdp.Page) int {
	refs := refsOf(p)
	refs.Lock()
	defer refs.Unlock()
	return refs.Len()
}

// SetCaptureBudget makes a small page count as huge, until restore is called.
func SetCaptureBudget(budget int) (restore func()) {
	budget, captureBudget = captureBudget, budget
	return func() { captureBudget = budget }
}

func FuzzRecords(f *testing.F) {
	f.Add("9\t0\t1 2 0 0\thttp://a/\tT\n<3\t1\tlink\tGo\tfocused\thref\thttp://a/b\nTGo\n>\n<5\t2\t\t\t\nLx\ntx\n~row\t3\n>")
	f.Add("\n<1\t1\trow\t\t\n<1\t2\tcell\t\t\nTa\n>\n<3\t3\tcombobox\n<3\t4\toption\tb")
	f.Add("\n>\n>\n<\n<\t\nL")
	f.Fuzz(func(t *testing.T, records string) {
		s := &Snapshot{Nodes: parse(records, nil, nil).nodes}
		for _, filter := range []Filter{Viewport, Interactive, All} {
			view, err := s.View(&Options{Filter: filter, Depth: 1 << 20, MaxChars: 1 << 30})
			if err != nil || view.Cut.Lines == 0 && strings.Count(view.String(), "\n") != count(view.Nodes) {
				t.Errorf("%v: not one line for each node:\n%s", err, view)
			}
		}
		(&reading{nodes: s.Nodes}).identify()
		if changes := Diff(s, &Snapshot{Nodes: parse(records, nil, nil).nodes}); !changes.Empty() {
			t.Errorf("a page differs from itself:\n%s", changes)
		}
	})
}

func FuzzRef(f *testing.F) {
	for _, seed := range []string{"ref_7", "[ref_7]", "7", "ref_-1", "ref_99999999999999999999", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, ref string) {
		if number, err := parseRef(ref); err == nil {
			if again, _ := parseRef(formatRef(number)); number <= 0 || again != number {
				t.Errorf("%q is %d, and then %d", ref, number, again)
			}
		}
	})
}

func FuzzQuoting(f *testing.F) {
	f.Add("a\"\\\n\u2028\u0085\xff😀")
	f.Fuzz(func(t *testing.T, text string) {
		quoted, back := appendQuoted(nil, text), ""
		if err := json.Unmarshal(quoted, &back); err != nil || back != string([]rune(text)) || strings.ContainsAny(string(quoted), "\n\r\u2028\u0085") {
			t.Errorf("%q is quoted as %s: %v", text, quoted, err)
		}
	})
}
