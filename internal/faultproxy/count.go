package faultproxy

import (
	"encoding/json"
	"slices"
)

// Direction is the way that a message goes.
type Direction int

// The directions.
const (
	ToChrome   Direction = iota // commands
	FromChrome                  // replies and events
)

func (d Direction) String() string { return [...]string{"to Chrome", "from Chrome"}[d] }

// Message is one command, reply or event.
type Message struct {
	Direction Direction
	// Method is that of the command, for a reply. It is empty if that came before Reset.
	Method string
	Data   []byte

	tally *tally // the count that it is part of
	trip  int    // the round trip that a command or its reply belongs to
}

// Counts is the traffic since Reset.
type Counts struct {
	// Messages is how many went in each Direction.
	Messages [2]int
	// RoundTrips is the longest chain of answered commands in which each was sent
	// after the reply to the one before. It is never too low. It is too high if a
	// reply overtakes a command that did not wait for it, which latency prevents.
	RoundTrips int
	// Trips names the commands of each round trip, and last those still unanswered.
	Trips [][]string
}

// Counts returns the traffic since Reset.
func (p *Proxy) Counts() Counts {
	p.mu.Lock()
	defer p.mu.Unlock()
	counts := p.tally.Counts
	counts.Trips = slices.Clone(counts.Trips)
	return counts
}

type tally struct {
	Counts
	asked map[int64]question
}

type question struct {
	method string
	trip   int
}

func (t *tally) saw(direction Direction, data []byte) Message {
	var head struct {
		ID     int64  `json:"id"`
		Method string `json:"method"`
	}
	_ = json.Unmarshal(data, &head) // what is not JSON is forwarded all the same
	q := question{method: head.Method}
	if direction == ToChrome {
		if q.trip = t.RoundTrips + 1; len(t.Trips) < q.trip {
			t.Trips = append(t.Trips, nil)
		}
		t.asked[head.ID], t.Trips[q.trip-1] = q, append(t.Trips[q.trip-1], q.method)
	} else if asked, ok := t.asked[head.ID]; ok {
		q = asked
		delete(t.asked, head.ID)
	}
	t.Messages[direction]++
	return Message{direction, q.method, data, t, q.trip}
}

func (m Message) delivered() {
	if m.Direction == FromChrome {
		m.tally.RoundTrips = max(m.tally.RoundTrips, m.trip)
	}
}
