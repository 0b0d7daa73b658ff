package input

import (
	"errors"
	"fmt"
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
