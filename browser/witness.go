package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/waiting"
)

const (
	witnessBinding = "axdriveWitness"
	maxUnvetted    = maxConsoleLines + maxRequests
	withheld       = "[withheld: it may hold a secret that the person typed]"
)

// witness keeps what the person types into secret fields out of the logs. Those
// values never leave the page, so the page is shown each logged text instead,
// and names the stretches of it that are secret.
type witness struct {
	// entering is the text of the action under way, whose secrets are known already.
	entering atomic.Pointer[entry]

	mu sync.Mutex
	// typedIn is the main document under which the person last typed a secret.
	typedIn  uint64
	hints    hints // of what was typed there
	unvetted []*utterance
	hurrying bool
	round    chan struct{} // closed when the latest round of vetting is over
}

// utterance is a text that came out of a page.
type utterance struct {
	session  *cdp.Session
	document uint64
	// suspect is set from a secret being typed until the page has vetted the text.
	suspect atomic.Bool
	text    string // guarded by witness.mu, and dropped once it is vetted
}

func (t *Tab) followTyping() {
	cdp.On(t.page.Session, runtime.BindingCalled, func(_ *cdp.Session, e *runtime.EventBindingCalled) {
		switch kind, rest, _ := strings.Cut(e.Payload, " "); {
		case e.Name != witnessBinding:
		case kind == "download":
			t.downloads.announced.Store(true)
		case kind == "address":
			t.browser.secrets.AddEscaped(rest)
		case !t.witness.entering.Load().explains(rest):
			t.witness.typed(t.page.Main().Document, rest)
		}
	})
	t.page.Prepare(func(s *cdp.Session, isWorker bool) {
		if !isWorker {
			cdp.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: witnessBinding, ExecutionContextName: dom.WorldName})
		}
	})
	cdp.On(t.page.Session, page.FrameNavigated, func(_ *cdp.Session, e *page.EventFrameNavigated) {
		if e.Frame != nil && e.Frame.ParentID == "" {
			go t.witnessFrame(context.Background(), e.Frame.ID)
		}
	})
}

// joined catches up with the page that the tab showed when we attached.
func (t *Tab) joined() {
	if main := t.page.Main(); !isBlank(main.URL) {
		t.browser.visits.add(t.context, main.URL)
		t.witnessFrame(context.Background(), main.ID)
	}
}

func (w *witness) typed(document uint64, list string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if document > w.typedIn {
		w.typedIn, w.hints = document, hints{}
	}
	w.hints.add(list)
}

// mayHoldTyped reports whether a suspect text may really hold what was typed.
func (w *witness) mayHoldTyped(text string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hints.match(text)
}

// witnessFrame has a frame listen. One that cannot has nothing to tell.
func (t *Tab) witnessFrame(ctx context.Context, id proto.FrameID) {
	if t.admit(call{}) != nil {
		return
	}
	document := t.page.Main().Document
	var filled string
	if d, err := dom.Open(ctx, t.page, id); err == nil && d.Call(ctx, &filled, "witness") == nil && filled != "" {
		t.witness.typed(document, filled)
	}
}

// overhear notes a text for vetting. That waits until the text is read, unless a
// secret was typed: the page may be gone by then.
func (t *Tab) overhear(s *cdp.Session, text string) *utterance {
	w := &t.witness
	u := &utterance{session: s, document: t.page.Main().Document, text: text}
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.unvetted) >= maxUnvetted {
		w.unvetted[0].text = ""
		w.unvetted = w.unvetted[1:]
	}
	w.unvetted = append(w.unvetted, u)
	if w.typedIn == u.document {
		u.suspect.Store(true)
		if !w.hurrying {
			w.hurrying = true
			go t.vetRound()
		}
	}
	return u
}

// vet waits until the secrets in all texts so far are known, if the page can answer.
func (t *Tab) vet(ctx context.Context) {
	if t.Dialog() != nil || waiting.Loading(t.page) != "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.vetRound()
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// vetRound waits for the round before it, and then vets all that is new.
func (t *Tab) vetRound() {
	w, round := &t.witness, make(chan struct{})
	defer close(round)
	w.mu.Lock()
	earlier := w.round
	w.round = round
	w.mu.Unlock()
	if earlier != nil {
		<-earlier
	}

	// A process is shown only what it said itself, and nothing of an earlier site.
	frames, document := t.page.Frames(), t.page.Main().Document
	said, texts := map[*cdp.Session][]*utterance{}, map[*cdp.Session][]string{}
	w.mu.Lock()
	for _, u := range w.unvetted {
		s := u.session
		if !slices.ContainsFunc(frames, func(f cdp.Frame) bool { return f.Session == s }) && s.Err() == nil {
			s = t.page.Session // a worker
		}
		if u.document == document {
			said[s], texts[s] = append(said[s], u), append(texts[s], u.text)
		}
		u.text = ""
	}
	w.unvetted, w.hurrying = nil, false
	w.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	var wg sync.WaitGroup
	for s, utterances := range said {
		wg.Go(func() {
			if t.learnSecrets(ctx, frames, s, strings.Join(texts[s], "\n")) {
				for _, u := range utterances {
					u.suspect.Store(false)
				}
			}
		})
	}
	wg.Wait()
}

// learnSecrets reports whether every frame of a session has looked at the text.
func (t *Tab) learnSecrets(ctx context.Context, frames []cdp.Frame, s *cdp.Session, text string) bool {
	all := s.Err() == nil
	for _, frame := range frames {
		if frame.Session != s {
			continue
		}
		var found []string
		d, err := dom.Open(ctx, t.page, frame.ID)
		if err != nil || d.Frame.Document != frame.Document || d.Call(ctx, &found, "secretStretchesIn", text) != nil {
			all = false
		}
		t.browser.secrets.AddEscaped(found...)
	}
	return all
}

// mayLog reports whether the policy lets us keep what a session said on a page.
func (t *Tab) mayLog(s *cdp.Session, address string) bool {
	rules := t.browser.opts.Policy
	return !rules.LimitsOrigins() || rules.CheckDocument(address) == nil && !errors.Is(s.Err(), policy.ErrNotAllowed)
}
