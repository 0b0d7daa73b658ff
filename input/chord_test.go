package input

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestKeysInEverySpelling(t *testing.T) {
	for text, want := range map[string]string{
		"Enter": "[Enter]", "Return": "[Enter]", "KP_Enter": "[Enter]", "esc": "[Escape]", "BackSpace": "[Backspace]",
		"Page_Down": "[PageDown]", "Next": "[PageDown]", "down": "[ArrowDown]", "ARROWLEFT": "[ArrowLeft]", "f12": "[F12]",
		"ctrl+a": "[Control+a]", "Ctrl+A": "[Control+a]", "ctrl-c": "[Control+c]", "Control + a": "[Control+a]", "Control_L+z": "[Control+z]",
		"cmd+shift+p": "[Meta+Shift+p]", "super+KeyL": "[Meta+l]", "ctrl++": "[Control++]", "ctrl+-": "[Control+-]", "ctrl+minus": "[Control+-]",
		"+": "[+]", "-": "[-]", " ": "[Space]", "space": "[Space]", "\n": "[Enter]", "A": "[A]", "ą": "[ą]", "Digit1": "[1]", "slash": "[/]",
		"Tab Tab Enter": "[Tab Tab Enter]", "shift+Tab": "[Shift+Tab]", "Delete Home End Insert": "[Delete Home End Insert]",
	} {
		if got, err := ParseKeys(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "Entr", "ctrl+", "ctrl+bogus", "hello world", "\xff"} {
		if got, err := ParseKeys(text); !errors.Is(err, ErrUnknownKey) {
			t.Errorf("%q = %v, %v", text, got, err)
		}
	}
}

func TestModifiers(t *testing.T) {
	if got, err := ParseModifiers("ctrl+Shift, cmd"); got != Control|Shift|Meta || err != nil {
		t.Errorf("%v, %v", got, err)
	}
	if _, err := ParseModifiers("ctrl+a"); !errors.Is(err, ErrUnknownKey) {
		t.Error(err)
	}
}

func FuzzParseKeys(f *testing.F) {
	for _, seed := range []string{"ctrl+a", "Tab Tab", "ctrl++", "+", "a-b", "shift-+-", "é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chords, err := ParseKeys(text)
		if (err == nil) == (len(chords) == 0) {
			t.Fatalf("%q = %v, %v", text, chords, err)
		}
		for _, chord := range chords {
			if again, err := ParseKeys(chord.String()); err != nil || len(again) != 1 || len(again[0].keys) != len(chord.keys) {
				t.Errorf("%q prints as %q, which is %v, %v", text, chord, again, err)
			}
		}
	})
}

func TestAChordOfTooManyKeysIsRefused(t *testing.T) {
	if _, err := ParseKeys(strings.Repeat("a+", maxChordKeys-1) + "a"); err != nil {
		t.Error(err)
	}
	for _, keys := range []int{maxChordKeys + 1, 1_000_000} {
		if _, err := ParseKeys(strings.Repeat("a+", keys-1) + "a"); err == nil || !strings.Contains(err.Error(), "at most 16 keys") {
			t.Errorf("%d keys gave %v", keys, err)
		}
	}
}

func FuzzParseModifiers(f *testing.F) {
	f.Add("ctrl+Shift, cmd")
	f.Add("⌘ Alt_L")
	f.Fuzz(func(t *testing.T, text string) {
		set, err := ParseModifiers(text)
		if err != nil && (set != 0 || !errors.Is(err, ErrUnknownKey)) {
			t.Fatalf("%q = %v, %v", text, set, err)
		}
		if more, moreErr := ParseModifiers(text + "+shift"); (err == nil) != (moreErr == nil) || err == nil && more != set|Shift {
			t.Errorf("%q = %v, %v; with Shift, %v, %v", text, set, err, more, moreErr)
		}
	})
}
