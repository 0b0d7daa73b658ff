package waiting

import (
	"hash/maphash"
	"regexp"
	"time"
)

// habits tells a page's steady polls from the requests that an action caused.
type habits struct {
	// acting is set during an action, and prompt until one frame after its
	// input: whatever is asked for then is the action's, even at a poll's address.
	acting, prompt bool
	began          time.Time // of the latest action

	unprompted map[uint64]sighting // by address and body, numbers aside
	repeated   map[uint64]int      // within this action, by the same with short numbers kept
}

type sighting struct {
	count int
	last  time.Time
}

var (
	anyNumber  = regexp.MustCompile(`[\d.]+`)
	longNumber = regexp.MustCompile(`[\d.]{6,}`)
	shapeSeed  = maphash.MakeSeed()
)

// note records a request and reports whether it is routine.
func (h *habits) note(address string, body []byte, now time.Time) bool {
	const (
		longestShape = 500
		mostShapes   = 500
		slowestPoll  = 5 * time.Second
	)
	text := address[:min(len(address), longestShape)] + string(body[:min(len(body), longestShape)])
	shape := maphash.String(shapeSeed, anyNumber.ReplaceAllString(text, ""))
	if h.unprompted == nil || len(h.unprompted) > mostShapes {
		h.unprompted = map[uint64]sighting{}
	}
	seen := h.unprompted[shape]
	if now.Sub(seen.last) > slowestPoll {
		seen.count = 0
	}
	if !h.acting {
		// A burst, such as the items of a list, counts once.
		if now.Sub(seen.last) > 30*time.Millisecond {
			h.unprompted[shape] = sighting{seen.count + 1, now}
		}
		return seen.count >= 3
	}
	if h.prompt {
		return false
	}
	exact := maphash.String(shapeSeed, longNumber.ReplaceAllString(text, ""))
	if len(h.repeated) < mostShapes {
		h.repeated[exact]++
	}
	if seen.count < 2 && h.repeated[exact] <= 4 {
		return false
	}
	h.unprompted[shape] = sighting{seen.count + 1, now}
	return true
}
