package a11y

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Query describes elements. A match meets every field that is set.
//
// Text, Label, AriaLabel, Title, Placeholder and Name match any part of their
// subject, whatever its case and spacing.
type Query struct {
	// Selector is CSS. It is tried in every frame and shadow root, and does not
	// reach from one into another.
	Selector string `json:"selector,omitempty"`
	// Within is the ref of an element to look inside.
	Within string `json:"within,omitempty"`
	// WithinSelector is CSS for the elements, shadow hosts or frames to look inside.
	WithinSelector string `json:"withinSelector,omitempty"`

	// Text finds the innermost element that shows the text and meets the other fields.
	Text string `json:"text,omitempty"`
	// ExactText is Text for an element's whole text, in the same case.
	ExactText string `json:"exactText,omitempty"`
	// Label finds a control by its label element, aria-labelledby or aria-label.
	Label       string `json:"label,omitempty"`
	AriaLabel   string `json:"ariaLabel,omitempty"`
	Title       string `json:"title,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	// TestID equals data-testid, data-test-id, data-test, data-cy or data-qa.
	TestID string `json:"testId,omitempty"`
	// Icon is an icon's name, such as "trash". It finds the icon, or its button.
	Icon string `json:"icon,omitempty"`
	// Role and Name are those of a snapshot line.
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	Tag  string `json:"tag,omitempty"`

	Visibility Visibility `json:"visibility,omitempty"`
	// Index picks one match, in document order: 0 is the first and -1 the last.
	// Hidden matches count only if there is no visible one.
	Index *int `json:"index,omitempty"`
}

// Visibility narrows a [Query]. The zero value matches both kinds.
type Visibility string

// An element is visible if it is rendered, on screen or off.
const (
	Visible Visibility = "visible"
	Hidden  Visibility = "hidden"
)

// maxQueryLength bounds a query's fields, and the words of [Find].
const maxQueryLength = 10_000

func (q Query) criteria() []Attr {
	return []Attr{
		{"role", q.Role}, {"name", q.Name}, {"tag", q.Tag}, {"selector", q.Selector}, {"text", q.Text}, {"exactText", q.ExactText},
		{"label", q.Label}, {"ariaLabel", q.AriaLabel}, {"title", q.Title}, {"placeholder", q.Placeholder},
		{"testId", q.TestID}, {"icon", q.Icon},
	}
}

// String returns the fields that are set, such as role="button" name="Save".
func (q Query) String() string {
	var parts []string
	for _, a := range append(q.criteria(), Attr{"within", q.Within}, Attr{"withinSelector", q.WithinSelector}, Attr{"visibility", string(q.Visibility)}) {
		if a.Value != "" {
			parts = append(parts, a.Key+"="+string(appendQuoted(nil, a.Value)))
		}
	}
	if q.Index != nil {
		parts = append(parts, "index="+strconv.Itoa(*q.Index))
	}
	if len(parts) == 0 {
		return "an empty query"
	}
	return strings.Join(parts, " ")
}

func (q Query) check() error {
	if q.Visibility != "" && q.Visibility != Visible && q.Visibility != Hidden {
		return fmt.Errorf("a query's visibility is %q, %q or empty", Visible, Hidden)
	}
	empty := true
	for _, a := range append(q.criteria(), Attr{"withinSelector", q.WithinSelector}) {
		switch {
		case len(a.Value) > maxQueryLength:
			return fmt.Errorf("a query's %s may be at most %d bytes long", a.Key, maxQueryLength)
		case a.Value != "" && strings.TrimSpace(a.Value) == "":
			return fmt.Errorf("the query's %s is only white space", a.Key)
		}
		empty = empty && (a.Value == "" || a.Key == "withinSelector")
	}
	if empty {
		return errors.New("the query is empty; give a selector, text, label, role or name")
	}
	return nil
}
