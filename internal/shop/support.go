package shop

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

const wordDelay = 40 * time.Millisecond

// piece is one line of a streamed answer.
type piece struct {
	Text  string `json:"text,omitempty"`
	Image string `json:"image,omitempty"`
	Alt   string `json:"alt,omitempty"`
}

func showSupport(w http.ResponseWriter, _ *http.Request, v *visitor) {
	render(w, http.StatusOK, "support.html", view{Title: "Support", Visitor: v})
}

// answer streams a canned reply a word at a time, and then a picture.
func answer(w http.ResponseWriter, r *http.Request) {
	text := "Order 1042 left our workshop this morning and is now at the depot. It should reach you in two days. Here is its route so far."
	picture := piece{Image: "/static/route.svg", Alt: "The parcel's route: workshop, depot, your door"}
	if question := strings.ToLower(r.FormValue("message")); strings.Contains(question, "return") || strings.Contains(question, "refund") {
		text = "You can send anything back within 30 days, and we refund it on arrival. Stick this label on the box."
		picture = piece{Image: "/static/label.svg", Alt: "A return label"}
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	lines := json.NewEncoder(w)
	for word := range strings.SplitAfterSeq(text, " ") {
		select {
		case <-time.After(wordDelay):
		case <-r.Context().Done():
			return
		}
		_ = lines.Encode(piece{Text: word})
		_ = http.NewResponseController(w).Flush()
	}
	_ = lines.Encode(picture)
}
