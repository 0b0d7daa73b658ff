package dom

import (
	"context"

	"github.com/axdrive/axdrive/cdp"
)

// FieldKind says how an element takes a value.
type FieldKind string

// The kinds of field. An element that takes no value has none.
const (
	TextField   FieldKind = "text"   // an input or a text area
	RichField   FieldKind = "rich"   // an editable region
	PickerField FieldKind = "value"  // a date, time, range or colour
	SelectField FieldKind = "select" // a native select
	OptionField FieldKind = "option" // one of its options
	ListField   FieldKind = "list"   // an ARIA listbox, combobox or radio group
	ToggleField FieldKind = "toggle" // a checkbox, radio or switch
	FileField   FieldKind = "file"
)

// Field is what input needs to know about an element.
type Field struct {
	Element   Element   `json:"-"`
	Kind      FieldKind `json:"kind"`
	Type      string    `json:"type"` // of an input
	Role      string    `json:"role"`
	Checked   string    `json:"checked"` // true, false or mixed
	Secret    bool      `json:"secret"`
	Disabled  bool      `json:"disabled"`
	ReadOnly  bool      `json:"readOnly"`
	Expanded  bool      `json:"expanded"`
	MaxLength int       `json:"maxLength"`
	// These are set by Focused, for boxes that may pass the focus on.
	Room  int  `json:"room"` // characters left before MaxLength
	Small bool `json:"small"`
	Full  bool `json:"full"`
}

type fieldAnswer struct {
	Field
	place
}

// Field describes the field that an element stands for: itself, its control if
// it is a label, or the only field inside it.
func (e Element) Field(ctx context.Context) (Field, error) {
	var got fieldAnswer
	err := e.Call(ctx, &got, "field")
	got.Element = Element{e.Doc, got.ID}
	return got.Field, err
}

// Focused describes the element that keys would go to, through frames. Its
// Element is zero if there is none. With patient it first lets the page finish
// moving the focus in answer to the last key.
func Focused(ctx context.Context, p *cdp.Page, patient bool) (Field, error) {
	d, err := Main(ctx, p)
	for err == nil {
		var got fieldAnswer
		if err := d.Call(ctx, &got, "focus", patient); err != nil || got.ID == 0 {
			return Field{}, err
		}
		got.Element = Element{d, got.ID}
		if d, err = d.enter(ctx, got.place); d == nil {
			return got.Field, err
		}
	}
	return Field{}, err
}
