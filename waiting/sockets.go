package waiting

import (
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/axdrive/axdrive/cdp"
)

const (
	// socketAnswer is how long an action's message on a WebSocket is waited for. Many get no answer.
	socketAnswer = time.Second
	maxSockets   = 500
)

// question is the first message on a WebSocket during the latest action that sent any.
type question struct {
	asked time.Time
	// unanswered is set until a message comes back in time. The next question is then not waited for.
	unanswered bool
}

// followSockets has a question count as a request, which the socket's next message ends.
func (t *tracker) followSockets() {
	questions := map[network.RequestID]question{}
	listen(t, proto.Event[requestEnded]{Method: network.WebSocketFrameSent.Method}, func(s *cdp.Session, e *requestEnded) {
		last, now := questions[e.ID], time.Now()
		if !t.habits.acting || last.asked.After(t.habits.began) {
			return
		}
		if len(questions) >= maxSockets {
			clear(questions)
		}
		questions[e.ID] = question{asked: now, unanswered: true}
		// The event has no wall time. Erring early, as here, takes more timers for the answer's doing, and never fewer.
		clockOffset := float64(t.habits.began.UnixMicro())/1e6 - e.At
		t.follow(e.ID, &request{
			method: "WebSocket", url: "message", isData: true, session: s, routine: last.unanswered,
			began: now, expires: now.Add(socketAnswer), clockOffset: clockOffset,
		})
	})
	listen(t, proto.Event[requestEnded]{Method: network.WebSocketFrameReceived.Method}, func(s *cdp.Session, e *requestEnded) {
		if r := t.open[e.ID]; r != nil {
			questions[e.ID] = question{asked: r.began, unanswered: time.Now().After(r.expires)}
			t.ended(s, e)
		}
	})
}
