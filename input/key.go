package input

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"
)

// ErrUnknownKey is wrapped by the error for a key name that names no key.
var ErrUnknownKey = errors.New("unknown key")

// Modifiers is a set of modifier keys.
type Modifiers int64

// The modifier keys, with the protocol's values.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

var modifierOf = map[string]Modifiers{"Alt": Alt, "Control": Control, "Meta": Meta, "Shift": Shift}

// key is one key of a US keyboard, as the DOM names it.
type key struct {
	name     string // KeyboardEvent.key
	code     string
	text     string
	keyCode  int64
	shifted  bool
	isKeypad bool
}

// aliases maps xdotool's and casual spellings, folded, to the DOM's.
var aliases = map[string]string{
	"ctrl": "Control", "ctl": "Control", "controll": "Control", "controlr": "Control", "controlormeta": "Control", "mod": "Control",
	"cmd": "Meta", "command": "Meta", "super": "Meta", "superl": "Meta", "superr": "Meta", "metal": "Meta", "metar": "Meta",
	"win": "Meta", "windows": "Meta", "⌘": "Meta", "option": "Alt", "opt": "Alt", "altl": "Alt", "altr": "Alt",
	"shiftl": "Shift", "shiftr": "Shift", "return": "Enter", "kpenter": "Enter", "numpadenter": "Enter", "esc": "Escape",
	"del": "Delete", "ins": "Insert", "bksp": "Backspace", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft",
	"right": "ArrowRight", "uparrow": "ArrowUp", "downarrow": "ArrowDown", "leftarrow": "ArrowLeft", "rightarrow": "ArrowRight",
	"prior": "PageUp", "next": "PageDown", "pgup": "PageUp", "pgdn": "PageDown", "pgdown": "PageDown", "menu": "ContextMenu",
	"print": "PrintScreen", "spacebar": " ", "plus": "+", "dash": "-", "hyphen": "-", "equals": "=", "dot": ".", "apostrophe": "'",
	"grave": "`", "exclam": "!", "at": "@", "numbersign": "#", "dollar": "$", "percent": "%", "asciicircum": "^", "ampersand": "&",
	"asterisk": "*", "parenleft": "(", "parenright": ")", "underscore": "_", "braceleft": "{", "braceright": "}", "bar": "|",
	"colon": ":", "quotedbl": `"`, "less": "<", "greater": ">", "question": "?", "asciitilde": "~",
	"kpadd": "+", "kpsubtract": "-", "kpmultiply": "*", "kpdivide": "/", "kpdecimal": ".",
}

func fromTable(k *kb.Key) key {
	return key{name: k.Key, code: k.Code, text: k.Text, keyCode: k.Windows, shifted: k.Shift}
}

// keyFor returns the key that types a character. Only ASCII is looked up:
// chromedp's table files named keys under letters such as ą.
func keyFor(r rune) (key, bool) {
	if r == '\n' {
		r = '\r'
	}
	if k := kb.Keys[r]; k != nil && (r >= ' ' && r <= '~' || r == '\r' || r == '\t') {
		return fromTable(k), true
	}
	return key{}, false
}

type keyTables struct {
	byName  map[string]key // by folded name or code
	shifted map[string]key // by code
}

var tables = sync.OnceValue(func() keyTables {
	t := keyTables{map[string]key{}, map[string]key{}}
	for r, k := range kb.Keys {
		switch {
		case r == '\n' || k.Code == "":
		case k.Shift:
			t.shifted[k.Code] = fromTable(k)
		case len(k.Key) > 1:
			t.byName[strings.ToLower(k.Key)] = fromTable(k)
		default:
			t.byName[strings.ToLower(k.Code)] = fromTable(k)
		}
	}
	for name, keyCode := range map[string]int64{"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91} {
		for side, code := range map[string]string{"": "Left", "Left": "Left", "Right": "Right"} {
			t.byName[strings.ToLower(name+side)] = key{name: name, code: name + code, keyCode: keyCode}
		}
	}
	for digit := range int64(10) {
		text := fmt.Sprint(digit)
		k := key{name: text, text: text, code: "Numpad" + text, keyCode: 96 + digit, isKeypad: true}
		t.byName["kp"+text], t.byName["numpad"+text] = k, k
	}
	return t
})

// with returns the key as it reads while modifiers are held.
func (k key) with(held Modifiers) key {
	if upper, ok := tables().shifted[k.code]; ok && held&Shift != 0 {
		k = upper
	}
	if held&^Shift != 0 {
		k.text = ""
	}
	return k
}

var joiners = strings.NewReplacer("_", "", "-", "")

func parseKey(name string) (key, error) {
	folded := joiners.Replace(strings.ToLower(name))
	if alias, ok := aliases[folded]; ok {
		name, folded = alias, strings.ToLower(alias)
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && unicode.IsPrint(r) {
		if k, ok := keyFor(r); ok {
			return k, nil
		}
		return key{name: name, text: name}, nil
	}
	if k, ok := tables().byName[folded]; ok {
		return k, nil
	}
	return key{}, fmt.Errorf("%w %.40q: name keys as in Enter, Tab, ArrowDown, F5 or Control+a, with spaces between them; to enter text, type it", ErrUnknownKey, name)
}
