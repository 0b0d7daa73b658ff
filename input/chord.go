package input

import (
	"fmt"
	"strings"
)

// maxChordKeys is more than two hands can hold. Without it, one chord could pass MaxPresses.
const maxChordKeys = 16

// Chord is keys that go down in order and come up in reverse, such as Control+a.
type Chord struct{ keys []key }

// String spells the chord with the DOM's key names.
func (c Chord) String() string {
	names := make([]string, len(c.keys))
	for i, k := range c.keys {
		names[i] = k.name
		if k.name == " " {
			names[i] = "Space"
		}
	}
	return strings.Join(names, "+")
}

// Text is what the chord types, if anything.
func (c Chord) Text() string {
	var held Modifiers
	var text strings.Builder
	for _, k := range c.keys {
		held |= modifierOf[k.name]
		text.WriteString(k.with(held).text)
	}
	return text.String()
}

// splitChord splits at each + that follows a name, so that Control++ ends in the plus key.
// It stops at one name more than a chord may have.
func splitChord(text string) []string {
	var names []string
	for text != "" && len(names) <= maxChordKeys {
		end := strings.IndexByte(text[1:], '+') + 1
		if dash := strings.IndexByte(text[1:], '-') + 1; dash > 0 && (end == 0 || dash < end) {
			if k, err := parseKey(text[:dash]); err == nil && modifierOf[k.name] != 0 {
				end = dash // as in ctrl-c
			}
		}
		if end == 0 || end == len(text)-1 {
			return append(names, text)
		}
		names, text = append(names, text[:end]), text[end+1:]
	}
	return names
}

// ParseKeys reads chords with spaces between them, in the DOM's, xdotool's or
// casual spelling and in any case: "Enter", "Return", "ctrl+a", "Tab Tab Enter".
// A chord has at most 16 keys.
func ParseKeys(text string) ([]Chord, error) {
	words := strings.Fields(strings.ReplaceAll(text, " + ", "+"))
	if len(words) == 0 {
		if k, ok := keyFor([]rune(text + "\x00")[0]); ok {
			return []Chord{{[]key{k}}}, nil
		}
		return nil, fmt.Errorf("%w: no key was named", ErrUnknownKey)
	}
	chords := make([]Chord, len(words))
	for i, word := range words {
		names := splitChord(word)
		if len(names) > maxChordKeys {
			return nil, fmt.Errorf("a chord has at most %d keys; put spaces between keys that are pressed in turn", maxChordKeys)
		}
		var held Modifiers
		for _, name := range names {
			if held&^Shift != 0 && len(name) == 1 {
				name = strings.ToLower(name) // Ctrl+A is how people write Control+a
			}
			k, err := parseKey(name)
			if err != nil {
				return nil, err
			}
			held |= modifierOf[k.name]
			chords[i].keys = append(chords[i].keys, k)
		}
	}
	return chords, nil
}

// ParseModifiers reads modifier keys, such as "ctrl+shift". Empty text means none.
func ParseModifiers(text string) (Modifiers, error) {
	var set Modifiers
	for _, name := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("+, ", r) }) {
		k, _ := parseKey(name) // an unknown key is no modifier either
		if modifierOf[k.name] == 0 {
			return 0, fmt.Errorf("%w %.40q: the modifiers are Control, Shift, Alt and Meta", ErrUnknownKey, name)
		}
		set |= modifierOf[k.name]
	}
	return set, nil
}
