package overlay

import (
	"math"
	"time"

	"github.com/axdrive/axdrive/browser"
)

// status is what the bar and the badges say.
type status string

const (
	working  status = "working"
	active   status = "active" // between steps
	done     status = "done"
	needsYou status = "needs"
	stopped  status = "stopped"
)

const (
	// quiet is how long after its last step an agent is taken to be done.
	quiet = 30 * time.Second
	// actionLease outlasts a slow navigation, during which Chrome holds back our beats.
	actionLease = 35 * time.Second
)

// scene is the script's Scene.
type scene struct {
	Status  status `json:"status"`
	Sending bool   `json:"sending"`
	Pointer *point `json:"pointer,omitempty"`
	Travel  int64  `json:"travel"`
	Hop     bool   `json:"hop"`
	Clicks  int    `json:"clicks"`
	Lease   int64  `json:"lease"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// activity is what the agent is doing in one tab.
type activity struct {
	steps    map[*browser.Step]browser.Phase // those under way; waits run beside actions
	lastStep time.Time
	resting  status // what the host has said since then

	pointer *point
	travel  time.Duration
	hop     bool
	clicks  int
}

func (a *activity) follow(phase browser.Phase, step *browser.Step) {
	a.steps[step], a.lastStep, a.resting = phase, time.Now(), ""
	switch {
	case phase == browser.Ended:
		delete(a.steps, step)
	case phase == browser.Sent && len(step.Path) > 0 && step.Action != "hover" && step.Action != "scroll":
		a.clicks++
	}
}

// moveTo sends the pointer off, and returns how soon it is there.
func (a *activity) moveTo(at browser.Point) time.Duration {
	const near, unknown = 80, 400
	to, distance := point{at.X, at.Y}, float64(unknown)
	if a.pointer != nil {
		distance = math.Hypot(to.X-a.pointer.X, to.Y-a.pointer.Y)
	}
	if !(distance > 0) {
		return 0
	}
	a.pointer, a.hop = &to, distance < near
	if a.hop {
		a.travel = time.Duration(40+distance) * time.Millisecond
		return a.travel
	}
	a.travel = time.Duration(min(600+distance/2, 1000)) * time.Millisecond
	return a.travel / 2 // the rest is the spring coming to a stand
}

func (a *activity) scene(isStopped bool) scene {
	s := scene{Status: active, Pointer: a.pointer, Travel: a.travel.Milliseconds(), Hop: a.hop, Clicks: a.clicks, Lease: lease.Milliseconds()}
	asking := false
	for step, phase := range a.steps {
		asking = asking || phase == browser.Asking
		s.Sending = s.Sending || phase == browser.Aimed
		if !step.ReadOnly {
			s.Lease = actionLease.Milliseconds()
		}
	}
	switch {
	case isStopped:
		s.Status = stopped
	case asking || a.resting == needsYou:
		s.Status = needsYou
	case len(a.steps) > 0:
		s.Status = working
	case a.resting == done || time.Since(a.lastStep) > quiet:
		s.Status = done
	}
	return s
}
