package faultproxy

// Harm is what becomes of a message.
type Harm int

// The harms.
const (
	Pass   Harm = iota // it goes on as it is
	Drop               // it is lost
	Garble             // it loses its second half, and so is no longer JSON
	Cut                // the connection ends in its place
)

// Fault strikes once, at the Nth message in one direction, counted from 1.
type Fault struct {
	Direction Direction
	N         int
	// Containing, if set, leaves messages without this text out of the count.
	Containing string
	Harm       Harm
	// Before, if set, runs first. The message and those behind it wait for it,
	// so it is also the way to delay one.
	Before func(Message)
}

// Inject is Reset, and then lies in wait with a fault.
func (p *Proxy) Inject(f Fault) { p.restart(&f) }

// Reset starts the counts afresh, and withdraws a fault that has not been met.
// It reports whether there was none to withdraw, as after one has struck.
func (p *Proxy) Reset() (spent bool) { return p.restart(nil) == nil }

func (p *Proxy) restart(f *Fault) (withdrawn *Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	withdrawn = p.fault
	p.tally, p.fault = &tally{asked: map[int64]question{}}, f
	return withdrawn
}
