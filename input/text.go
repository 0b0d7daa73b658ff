package input

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	protocol "github.com/chromedp/cdproto/input"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Limits on one call, in characters.
const (
	MaxTyped    = 10_000    // for Type
	MaxInserted = 1_000_000 // for InsertText
)

// InsertText enters text at the focus in one step, as an input method does.
// The page sees input events and no key events.
func InsertText(ctx context.Context, p *cdp.Page, text string) error {
	if err := CheckLength(text, MaxInserted); err != nil {
		return err
	}
	defer p.Wake()()
	return p.Call(ctx, protocol.InsertText.Method, protocol.InsertTextParams{Text: text}, nil)
}

// CheckLength refuses text of more than limit characters.
func CheckLength(text string, limit int) error {
	if n := utf8.RuneCountInString(text); n > limit {
		return fmt.Errorf("the text has %d characters, and the limit is %d", n, limit)
	}
	return nil
}

// ErrNoFocus means that text had no element to go to.
var ErrNoFocus = errors.New("nothing has the focus; click a field first, or press keys to send them to the page itself")

// ErrFieldFull means that typing stopped at a field's maximum length.
var ErrFieldFull = errors.New("the field is full")

// Type types text at the focus: with real key events where a US keyboard has the
// key, and as InsertText for the rest. A newline is Enter and a tab is Tab. It
// keeps pace with boxes that pass the focus on. What goes into a secret field
// becomes a known secret of the browser.
func Type(ctx context.Context, p *cdp.Page, text string) error {
	if err := CheckLength(text, MaxTyped); err != nil {
		return err
	}
	defer p.Wake()()
	text = strings.ReplaceAll(text, "\r\n", "\n")
	document := p.Main().Document
	for rest, inSecret := text, false; rest != ""; {
		var focus dom.Field
		var err error
		if rest == text {
			focus, err = dom.Focused(ctx, p, false)
		} else {
			focus, err = focusAfterKey(ctx, p, text[len(text)-len(rest)-1] == '\t')
		}
		if rest != text && p.Main().Document != document {
			err = errNavigated
		} else if err == nil && focus.Element.Doc == nil {
			err = ErrNoFocus
		} else if err == nil && focus.Full && !isCommand(rune(rest[0])) {
			err = ErrFieldFull
		}
		if err != nil {
			if rest == text {
				return err
			}
			return fmt.Errorf("typed %d of %d characters: %w", utf8.RuneCountInString(text[:len(text)-len(rest)]), utf8.RuneCountInString(text), err)
		}
		if focus.Secret && !inSecret {
			dom.Secrets(p).Add(rest[:strings.IndexFunc(rest+"\n", isCommand)])
		}
		burst := nextBurst(rest, focus)
		if err := typeBurst(p, burst).wait(ctx); err != nil {
			return err
		}
		rest, inSecret = rest[len(burst):], focus.Secret && !isCommand(rune(burst[0]))
	}
	return nil
}

func isCommand(r rune) bool { return r == '\n' || r == '\r' || r == '\t' }

// nextBurst returns as much text as can be sent without looking at the focus again.
func nextBurst(text string, focus dom.Field) string {
	const longest = 100
	limit := longest
	if focus.Small || isCommand(rune(text[0])) {
		limit = 1
	} else if focus.MaxLength > 0 {
		limit = min(limit, focus.Room)
	}
	count := 0
	for i, r := range text {
		if count++; i > 0 && (count > limit || isCommand(r)) {
			return text[:i]
		}
	}
	return text
}

func typeBurst(p *cdp.Page, text string) (events sent) {
	hasKey := func(r rune) bool { _, ok := keyFor(r); return ok }
	for text != "" {
		if k, ok := keyFor(rune(text[0])); ok {
			events, text = append(events, Chord{[]key{k}}.tap(p)...), text[1:]
			continue
		}
		end := strings.IndexFunc(text+" ", hasKey)
		events = append(events, cdp.Send(p.Session, protocol.InsertText, protocol.InsertTextParams{Text: text[:end]}))
		text = text[end:]
	}
	return events
}
