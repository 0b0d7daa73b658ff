package soak

import (
	"slices"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/faultproxy"
)

// These are the trials that a sample must not be left to miss.
func TestWeakSpots(t *testing.T) {
	checkLeaks(t)
	calls, faults := slices.Concat(inputs, otherCalls), slices.Concat(wireFaults, tabFaults, frameFaults)
	const to, from = faultproxy.ToChrome, faultproxy.FromChrome
	subtests := map[string]func(*testing.T){}
	for name, spot := range map[string]struct {
		path, call, fault string
		direction         faultproxy.Direction
		containing        string
	}{
		"a click lands on the next page":    {"/form", "click", "navigate", to, "mouseMoved"},
		"typing goes on in the next page":   {"/form", "type", "navigate", to, "keyUp"},
		"a key misses its frame":            {"/framed", "key", "detach", to, "rawKeyDown"},
		"a frame crashes under the pointer": {"/framed", "slide", "crash frame", to, "mousePressed"},
		"a choice comes too late":           {"/form", "select", "navigate", to, `"choose"`},
		"a script's promise is rejected":    {"/framed", "click", "detach", to, `"aimThrough"`},
		"a call is given up while aiming":   {"/form", "click", "stall", to, `"aim"`},
		"a call is given up while focusing": {"/form", "fill", "stall", to, `"beginEdit"`},
		"a drag is given up as it begins":   {"/form", "drop", "stall", from, "Input.dragIntercepted"},
		"a drag begins unheard":             {"/form", "drop", "drop", from, "Input.dragIntercepted"},
		"the bundle is never loaded":        {"/form", "navigate", "drop", to, "createIsolatedWorld"},
		"a navigation goes unheard":         {"/form", "link", "drop", from, "Page.frameNavigated"},
		"a page loads too late to be heard": {"/form", "navigate", "stall", from, "Page.frameStartedLoading"},
		"a sign of life is lost":            {"/framed", "snapshot", "drop", to, `"expression":"0"`},
		"a script's answer is cut off":      {"/form", "evaluate", "cut", from, `"type":"undefined"`},
		"a wait loses its element's page":   {"/form", "wait", "navigate", to, `"walk"`},
	} {
		subtests[name] = func(t *testing.T) {
			c := calls[slices.IndexFunc(calls, func(c call) bool { return c.name == spot.call })]
			f := faults[slices.IndexFunc(faults, func(f fault) bool { return f.name == spot.fault })]
			if !newRig(t, chrometest.Shared()).try(trial{spot.path, c, f, spot.direction, 1, spot.containing}) {
				t.Error("the call sent no such message")
			}
		}
	}
	together(t, 4, subtests)
}
