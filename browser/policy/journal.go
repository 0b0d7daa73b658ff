package policy

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// MaxIDLength is the most bytes that a request id may have.
const MaxIDLength = 256

const (
	maxIDs         = 100_000  // ids remembered
	maxOutcomeText = 16 << 20 // bytes of outcomes remembered
	maxLogText     = 1000     // bytes of a target, or of a result that no id can ask for again
)

var (
	// ErrOutcomeUnknown means that an action was begun and never finished.
	ErrOutcomeUnknown = errors.New("outcome unknown")
	// ErrIDReused means that a request id came again with other arguments.
	ErrIDReused = errors.New("already used with different arguments")
)

// A Call is one use of a tool. All but Args and ReadOnly is written to the
// journal's file, and must already be redacted.
type Call struct {
	ID       string // the request id, of up to 256 bytes; may be empty
	Tool     string
	Tab      string // the tab acted on, by an id that outlives this process
	Target   string // the element or address acted on
	Args     string // tells a repeat from another request; only a keyed hash is kept
	ReadOnly bool   // changes nothing: ID is only logged, and a marked tab allows it
}

// An Outcome is how a Call ended.
type Outcome struct {
	Text     string // the result or the error, already redacted
	Failed   bool
	Repeated bool // set by Do if this is the outcome of an earlier call
}

// A Journal makes each request id act at most once. The zero value works in
// memory; one from [OpenJournal] also holds across a crash and logs every call.
// It remembers the last 100,000 ids and 16 MiB of their outcomes, and is safe
// for concurrent use.
type Journal struct {
	mu       sync.Mutex
	file     *journalFile // nil in memory
	key      []byte
	seq      int
	ids      map[string]*entry
	unknown  map[int]*entry // never finished, and not acknowledged
	finished []*entry       // those with ids, oldest first
	textless int            // how many of finished have lost their text
	textSize int
}

type entry struct {
	call    Call // without Args
	seq     int
	digest  string
	running chan struct{} // closed, and set to nil, when the call ends
	outcome *Outcome      // nil while running, or if unknown
}

// Do runs act and records its outcome, unless c.ID has been seen. Then it
// returns the first outcome instead, waiting for it if need be; or
// [ErrIDReused] if the tool or the arguments differ; or [ErrOutcomeUnknown] if
// the first call never finished. It also refuses what CheckTab refuses.
//
// After an error act has not run, unless the outcome is non-nil: then it ran
// and could not be recorded. A nil *Journal just runs act.
func (j *Journal) Do(ctx context.Context, c Call, act func() Outcome) (*Outcome, error) {
	if j == nil {
		return new(act()), nil
	}
	if len(c.ID) > MaxIDLength || !utf8.ValidString(c.ID) {
		return nil, fmt.Errorf("a request id must be text of at most %d bytes", MaxIDLength)
	}
	c.Target = shorten(c.Target)
	if c.ReadOnly {
		out := act()
		j.mu.Lock()
		defer j.mu.Unlock()
		return &out, j.file.write(newRecord(eventRead, &entry{call: c, outcome: &out}))
	}
	for {
		e, wait, out, err := j.begin(c)
		if e != nil {
			return j.run(e, act)
		}
		if wait == nil {
			return out, err
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return nil, fmt.Errorf("request %q is still running; repeat it to get its outcome: %w", c.ID, context.Cause(ctx))
		}
	}
}

// begin returns one of: an entry to run, a call to wait for, or the answer.
func (j *Journal) begin(c Call) (e *entry, wait <-chan struct{}, out *Outcome, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.ids == nil {
		j.ids, j.unknown = map[string]*entry{}, map[int]*entry{}
	}
	digest := j.digest(c)
	if first := j.ids[c.ID]; first != nil {
		switch {
		case first.running == nil && first.outcome == nil:
			err = fmt.Errorf("%w: request %q was begun and never finished, so it may have taken effect and will not be sent again. "+
				"Read the page to see, and tell the user; do not redo it under another id", ErrOutcomeUnknown, c.ID)
		case first.digest != digest:
			err = fmt.Errorf("request id %q was %w, so nothing was done; give each action its own id", c.ID, ErrIDReused)
		case first.running != nil:
			wait = first.running
		default:
			out = &Outcome{first.outcome.Text, first.outcome.Failed, true}
		}
		return nil, wait, out, err
	}
	c.Args = ""
	if err := j.checkTab(c.Tab); err != nil {
		_ = j.file.write(newRecord(eventRefused, &entry{call: c, outcome: &Outcome{Text: err.Error(), Failed: true}}))
		return nil, nil, nil, err
	}
	j.seq++
	e = &entry{call: c, seq: j.seq, digest: digest, running: make(chan struct{})}
	if err := j.file.write(newRecord(eventBegin, e)); err != nil {
		return nil, nil, nil, fmt.Errorf("nothing was done: %w", err)
	}
	if c.ID != "" {
		j.ids[c.ID] = e
	}
	return e, nil, nil, nil
}

// digest is keyed, or a PIN among the arguments could be guessed from the log.
func (j *Journal) digest(c Call) string {
	if c.ID == "" {
		return ""
	}
	mac := hmac.New(sha256.New, j.key)
	mac.Write([]byte(c.Tool + "\x00" + c.Args))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (j *Journal) run(e *entry, act func() Outcome) (out *Outcome, err error) {
	// Deferred, so that a panic in act counts as the crash that it is.
	defer func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		close(e.running)
		e.running = nil
		if out == nil {
			j.unknown[e.seq] = e
			return
		}
		e.outcome = new(*out)
		if err = j.file.write(newRecord(eventFinish, e)); err != nil {
			err = fmt.Errorf("the action ran, but was not recorded: %w", err)
		}
		j.remember(e)
	}()
	return new(act()), nil
}

// remember keeps a finished entry, and forgets old ones to stay within bounds.
// Texts go long before ids do, since forgetting an id lets it act again.
func (j *Journal) remember(e *entry) {
	if e.call.ID == "" {
		return
	}
	e.call = Call{ID: e.call.ID}
	j.finished = append(j.finished, e)
	j.textSize += len(e.outcome.Text)
	for j.textSize > maxOutcomeText || len(j.finished) > maxIDs && j.textless == 0 {
		old := j.finished[j.textless].outcome
		j.textSize -= len(old.Text)
		old.Text = "This request was handled earlier and has not been repeated. Its outcome is no longer kept."
		j.textless++
	}
	if len(j.finished) > maxIDs {
		if oldest := j.finished[0]; j.ids[oldest.call.ID] == oldest {
			delete(j.ids, oldest.call.ID)
		}
		j.finished[0] = nil
		j.finished, j.textless = j.finished[1:], j.textless-1
	}
}

// CheckTab returns an error that matches [ErrOutcomeUnknown] if an action on the
// tab never finished and has not been acknowledged. Such a tab may only be read.
func (j *Journal) CheckTab(tab string) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.checkTab(tab)
}

func (j *Journal) checkTab(tab string) error {
	for _, e := range j.unknown {
		if tab != "" && e.call.Tab == tab {
			return fmt.Errorf("%w: an earlier %s on this tab was begun and never finished, so acting here is not allowed until the user acknowledges it. "+
				"Read the page and tell the user what you see; do not try to work around this", ErrOutcomeUnknown, e.call.Tool)
		}
	}
	return nil
}

// Unknown lists the calls that never finished and are not yet acknowledged,
// oldest first.
func (j *Journal) Unknown() []Call {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	var calls []Call
	for _, seq := range slices.Sorted(maps.Keys(j.unknown)) {
		calls = append(calls, j.unknown[seq].call)
	}
	return calls
}

// Acknowledge lets a tab be driven again. It is for the host program, never for
// a tool. The ids of the tab's unfinished calls stay unknown, and never act.
func (j *Journal) Acknowledge(tab string) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for seq, e := range j.unknown {
		if e.call.Tab == tab {
			if err := j.file.write(newRecord(eventAcknowledge, e)); err != nil {
				return err
			}
			delete(j.unknown, seq)
		}
	}
	return nil
}

// Close closes the journal's file, if it has one. Later actions are refused.
func (j *Journal) Close() error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.file.close()
}

func shorten(text string) string {
	if len(text) <= maxLogText {
		return text
	}
	return strings.ToValidUTF8(text[:maxLogText], "") + "…"
}
