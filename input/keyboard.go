package input

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// Limits on one call.
const (
	MaxPresses = 1000 // chords for Press, repeats included
	MaxHold    = time.Minute
)

// errNavigated keeps the rest of some keys from a page that the caller has not seen.
var errNavigated = fmt.Errorf("the rest were not sent to the next page: %w", dom.ErrDocumentGone)

// editing maps shortcuts to Chrome's editing commands. On macOS they are the
// system's job, which synthetic keys bypass. Naming them everywhere makes both
// Control and Meta work wherever Chrome runs.
var editing = func() map[shortcut]string {
	all := map[shortcut]string{
		{Meta, "ArrowLeft"}: "moveToLeftEndOfLine", {Meta, "ArrowRight"}: "moveToRightEndOfLine",
		{Meta, "ArrowUp"}: "moveToBeginningOfDocument", {Meta, "ArrowDown"}: "moveToEndOfDocument",
	}
	for s, command := range all {
		if s.held == Meta {
			all[shortcut{Meta | Shift, s.code}] = command + "AndModifySelection"
		}
	}
	all[shortcut{Meta, "Backspace"}] = "deleteToBeginningOfLine"
	for _, held := range []Modifiers{Control, Meta} {
		for code, command := range map[string]string{"KeyA": "selectAll", "KeyC": "copy", "KeyX": "cut", "KeyV": "paste", "KeyZ": "undo", "KeyY": "redo"} {
			all[shortcut{held, code}] = command
		}
		all[shortcut{held | Shift, "KeyZ"}] = "redo"
	}
	return all
}()

type shortcut struct {
	held Modifiers
	code string
}

func (k key) send(p *cdp.Page, down bool, held Modifiers, repeat bool) cdp.Reply[cdp.None] {
	if k.shifted {
		held |= Shift
	}
	k = k.with(held)
	event := protocol.DispatchKeyEventParams{
		Type: protocol.DispatchKeyEventTypeKeyUp, Modifiers: int64(held), Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode,
	}
	switch {
	case k.isKeypad:
		event.IsKeypad = new(true)
	case modifierOf[k.name] != 0 && strings.HasSuffix(k.code, "Right"):
		event.Location = 2
	case modifierOf[k.name] != 0:
		event.Location = 1
	}
	if down {
		event.Type, event.Text = protocol.DispatchKeyEventTypeKeyDown, k.text
		if k.text == "" {
			event.Type = protocol.DispatchKeyEventTypeRawKeyDown
		}
		if command := editing[shortcut{held, k.code}]; command != "" {
			event.Commands = []string{command}
		}
		if repeat {
			event.AutoRepeat = &repeat
		}
	}
	return cdp.Send(p.Session, protocol.DispatchKeyEvent, event)
}

func (c Chord) down(p *cdp.Page) (events sent, held Modifiers) {
	for _, k := range c.keys {
		held |= modifierOf[k.name]
		events = append(events, k.send(p, true, held, false))
	}
	return events, held
}

func (c Chord) up(p *cdp.Page, held Modifiers) (events sent) {
	for _, k := range slices.Backward(c.keys) {
		held &^= modifierOf[k.name]
		events = append(events, k.send(p, false, held, false))
	}
	return events
}

// tap sends the releases with the presses, so no failure can leave a key down.
func (c Chord) tap(p *cdp.Page) sent {
	events, held := c.down(p)
	return append(events, c.up(p, held)...)
}

// Press presses chords one after another, and lets the page move the focus between them.
// It stops if the tab goes to another document meanwhile.
func Press(ctx context.Context, p *cdp.Page, chords ...Chord) error {
	if len(chords) > MaxPresses {
		return fmt.Errorf("%d key presses are more than the limit of %d", len(chords), MaxPresses)
	}
	defer p.Wake()()
	document := p.Main().Document
	for i, chord := range chords {
		if i > 0 {
			wasTab := slices.ContainsFunc(chords[i-1].keys, func(k key) bool { return k.name == "Tab" })
			if _, err := focusAfterKey(ctx, p, wasTab); err != nil && !dom.Gone(err) {
				return err
			}
			if p.Main().Document != document {
				return fmt.Errorf("pressed %d of %d keys: %w", i, len(chords), errNavigated)
			}
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := chord.tap(p).wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Hold keeps a chord down for a while. Its last key repeats, as on a keyboard.
func Hold(ctx context.Context, p *cdp.Page, chord Chord, duration time.Duration) (err error) {
	const firstRepeat, nextRepeat = 500 * time.Millisecond, 33 * time.Millisecond
	if duration > MaxHold || len(chord.keys) == 0 {
		return fmt.Errorf("hold one chord, for at most %v", MaxHold)
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	defer p.Wake()()
	events, held := chord.down(p)
	defer func() {
		if released := chord.up(p, held); err == nil {
			err = released.wait(ctx)
		}
	}()
	last, over := chord.keys[len(chord.keys)-1], time.After(duration)
	for pause := firstRepeat; ; pause = nextRepeat {
		if err := events.wait(ctx); err != nil {
			return err
		}
		select {
		case <-over:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
			if modifierOf[last.name] == 0 {
				events = sent{last.send(p, true, held, true)}
			}
		}
	}
}
