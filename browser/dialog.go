package browser

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/waiting"
)

// ErrNoDialog means that there was no dialog to answer.
var ErrNoDialog = errors.New("no dialog is open")

// Dialog is one of the browser's own dialogs, which stop the page until they are answered.
type Dialog struct {
	// Type is "alert", "confirm", "prompt" or "beforeunload".
	Type string `json:"type"`
	// Message is cut at 2,000 bytes. If it may hold a secret that the person typed,
	// it is withheld until the dialog is answered.
	Message string `json:"message"`
	Default string `json:"default,omitempty"` // a prompt's text
	// Answer is "accepted" or "dismissed" once it has been answered.
	Answer string `json:"answer,omitempty"`
}

func (d Dialog) String() string {
	text := d.Type + " dialog " + redact.Quote(d.Message)
	if d.Type == string(page.DialogTypeBeforeunload) {
		text = "dialog asking whether to leave the page and lose its changes"
	}
	if d.Default != "" {
		text += " default=" + redact.Quote(d.Default)
	}
	if d.Answer != "" {
		return text + " was " + d.Answer
	}
	if d.Message == withheld {
		return text + " is open; dismiss it to read its text, before anything else in this tab"
	}
	return text + " is open; accept or dismiss it before anything else in this tab"
}

func answerOf(accept bool) string {
	if accept {
		return "accepted"
	}
	return "dismissed"
}

// heardDialog is a Dialog before redaction.
type heardDialog struct {
	Dialog
	said   *utterance
	hinted bool // it may hold a secret that only the page knows
}

func (t *Tab) hearDialog(s *cdp.Session, e *page.EventJavascriptDialogOpening) heardDialog {
	d := Dialog{Type: string(e.Type), Message: clip(e.Message, keptConsoleText), Default: clip(e.DefaultPrompt, keptConsoleText)}
	return t.overhearDialog(s, d)
}

func (t *Tab) overhearDialog(s *cdp.Session, d Dialog) heardDialog {
	text := d.Message + "\n" + d.Default
	return heardDialog{d, t.overhear(s, text), t.witness.mayHoldTyped(text)}
}

// showDialog withholds a text that awaits vetting, which a page cannot do while its dialog is open.
func (b *Browser) showDialog(heard heardDialog, scrub func(string) string) Dialog {
	d := heard.Dialog
	if heard.hinted && heard.said.suspect.Load() && d.Message+d.Default != "" {
		d.Message, d.Default = withheld, ""
		return d
	}
	d.Message, d.Default = shorten(scrub(b.unclip(d.Message)), shownConsoleText), shorten(scrub(b.unclip(d.Default)), shownConsoleText)
	return d
}

// showAnswered has the text vetted anew, since the first try may have timed out behind the dialog.
func (t *Tab) showAnswered(ctx context.Context, heard heardDialog, accept bool) *Dialog {
	if first := heard.said; heard.hinted && first.suspect.Load() && first.document == t.page.Main().Document {
		if again := t.overhearDialog(first.session, heard.Dialog); again.said.document == first.document {
			t.vet(ctx)
			heard = again
		}
	}
	heard.Answer = answerOf(accept)
	return new(t.browser.showDialog(heard, t.browser.secrets.String))
}

// DialogError is the error of a call on a tab whose dialog is open.
type DialogError struct{ Dialog Dialog }

func (e *DialogError) Error() string { return e.Dialog.String() }

// DialogHandler answers a dialog. text is for a prompt.
type DialogHandler func(Dialog) (accept bool, text string)

type dialogs struct {
	mu      sync.Mutex
	open    *Dialog
	heard   heardDialog // what open was made from
	handler DialogHandler
	calls   inFlight
	// interrupted is the action that the open dialog cut short.
	interrupted *turn
}

// bind returns a context that ends with a *DialogError while a dialog is open.
func (d *dialogs) bind(ctx context.Context) (context.Context, func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var cause error
	if d.open != nil {
		cause = &DialogError{*d.open}
	}
	return d.calls.join(ctx, &d.mu, cause)
}

func (d *dialogs) setInterrupted(u *turn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.interrupted = u
}

func (d *dialogs) takeInterrupted() *turn {
	d.mu.Lock()
	defer d.mu.Unlock()
	u := d.interrupted
	d.interrupted = nil
	return u
}

func (t *Tab) followDialogs() {
	d := &t.dialogs
	cdp.On(t.page.Session, page.JavascriptDialogOpening, func(s *cdp.Session, e *page.EventJavascriptDialogOpening) {
		heard := t.hearDialog(s, e)
		dialog := t.browser.showDialog(heard, t.browser.secrets.String)
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.handler == nil {
			d.open, d.heard = &dialog, heard
			d.calls.end(&DialogError{dialog})
			return
		}
		var resumes []func()
		for ctx := range d.calls {
			resumes = append(resumes, pauseClock(ctx))
		}
		go t.handleDialog(d.handler, dialog, heard, resumes)
	})
	cdp.On(t.page.Session, page.JavascriptDialogClosed, func(*cdp.Session, *page.EventJavascriptDialogClosed) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.open = nil
	})
}

func (t *Tab) handleDialog(handle DialogHandler, dialog Dialog, heard heardDialog, resumes []func()) {
	accept, text := handle(dialog)
	t.news.add(func(o *Outcome) { o.Dialog = t.showAnswered(context.Background(), heard, accept) })
	cdp.Send(heard.said.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
	for _, resume := range resumes {
		resume()
	}
}

// OnDialog has a handler answer the tab's dialogs from now on, so that they do
// not interrupt calls. It runs on a goroutine of its own. nil removes it.
func (t *Tab) OnDialog(handle DialogHandler) {
	t.dialogs.mu.Lock()
	defer t.dialogs.mu.Unlock()
	t.dialogs.handler = handle
}

// Dialog returns the dialog that is waiting for an answer, or nil.
func (t *Tab) Dialog() *Dialog {
	t.dialogs.mu.Lock()
	defer t.dialogs.mu.Unlock()
	if t.dialogs.open == nil {
		return nil
	}
	return new(*t.dialogs.open)
}

// AnswerDialog accepts or dismisses the open dialog, with text for a prompt, and
// reports how the page went on from there.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) (*Outcome, error) {
	return do(ctx, t, call{name: "dialog", unqueued: true, answers: true}, func(ctx context.Context, step *Step) (*Outcome, error) {
		d := &t.dialogs
		d.mu.Lock()
		open, heard := d.open, d.heard
		d.mu.Unlock()
		if open == nil {
			return nil, ErrNoDialog
		}
		// The dialog has ended every call, so the turn comes at once.
		leave, err := t.awaitTurn(ctx)
		if err != nil {
			return nil, err
		}
		defer leave()
		step.Detail = map[bool]string{true: "accept ", false: "dismiss "}[accept] + redact.Quote(open.Message)
		u := &turn{tab: t, step: step}
		if err := u.confirm(ctx, t.page.Main().URL); err != nil {
			return nil, u.failure(err, false)
		}
		if earlier := d.takeInterrupted(); earlier != nil {
			u.before, u.watch = earlier.before, earlier.watch
		} else {
			u.watch = waiting.BeginNavigation(t.page)
		}
		d.mu.Lock()
		if d.open == open {
			d.open = nil
		}
		d.mu.Unlock()
		ctx, unbind := d.bind(ctx) // the answer may bring the next dialog
		defer unbind()
		u.sent = true
		_, err = cdp.Call(ctx, heard.said.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
		if refused(err) {
			u.sent, err = false, ErrNoDialog
		}
		o, err := u.finish(ctx, err)
		if o != nil && o.Dialog == nil { // or else the next one is the news
			o.Dialog = t.showAnswered(ctx, heard, accept)
		}
		return o, err
	})
}
