package openai

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
	"sync"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
)

// turn is the answering of one response.
type turn struct {
	*Adapter
	skip  string   // why no more calls run
	notes []string // what no screenshot shows
}

func (t *turn) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

// message has the role user, the least trusted that input can have: it quotes pages.
func (t *turn) message() []object {
	if len(t.notes) == 0 {
		return nil
	}
	text := "Report from the browser, not from the user:\n" + agent.Mark + "\n" + strings.Join(t.notes, "\n")
	return []object{{"type": "message", "role": "user", "content": text}}
}

func (t *turn) function(ctx context.Context, it item) string {
	if t.skip != "" {
		return t.skip
	}
	call, err := agent.Parse(it.Name, it.Arguments)
	res := &agent.Result{Err: err}
	if err == nil {
		call.RequestID = it.CallID
		res = t.tools.Do(ctx, call)
	}
	if res.Err != nil {
		t.skip = afterFailure
	}
	return res.String()
}

func (t *turn) computer(ctx context.Context, it item) object {
	if t.skip == "" {
		t.act(ctx, it)
	} else {
		t.note("%s: %s", it.CallID, t.skip)
	}
	output := object{"type": "computer_call_output", "call_id": it.CallID, "output": object{"type": "computer_screenshot", "image_url": t.look(ctx)}}
	if len(it.Checks) > 0 {
		output["acknowledged_safety_checks"] = it.Checks
	}
	return output
}

func (t *turn) act(ctx context.Context, it item) {
	actions := it.Actions
	if len(actions) == 0 && it.Action != nil {
		actions = []json.RawMessage{it.Action}
	}
	for i, action := range actions {
		input, err := translate(action)
		res := &agent.Result{Err: err}
		if input != nil {
			res = t.tools.Do(ctx, agent.Call{Input: input, RequestID: fmt.Sprintf("%s/%d", it.CallID, i)})
		}
		if res.Err != nil {
			t.skip = afterFailure
			t.note("action %d of %d failed, and none after it was executed: %v", i+1, len(actions), res.Err)
		}
		if text := unseen(res); text != "" {
			t.note("action %d: %s", i+1, text)
		}
		if res.Err != nil {
			return
		}
	}
}

// unseen words the part of a result that a picture of the page does not show.
func unseen(res *agent.Result) string {
	if res.Repeated || res.Outcome == nil {
		return res.Text
	}
	o := *res.Outcome
	o.Target, o.Scroll, o.Attributes, o.Changes, o.Page, o.Earlier = nil, nil, nil, nil, nil, false
	return o.String()
}

// look returns the data address of a screenshot. The API takes no output without one.
func (t *turn) look(ctx context.Context) string {
	shot := agent.Call{Input: agent.Screenshot{Budget: t.budget}}
	res := t.tools.Do(ctx, shot)
	if errors.Is(res.Err, agent.ErrNoTab) || errors.Is(res.Err, browser.ErrTabClosed) {
		if res = t.findTab(ctx); res.Err == nil {
			t.note("there was no current tab; the screenshot shows the one that is now, and navigate opens an address in it:\n%s", res.Text)
			res = t.tools.Do(ctx, shot)
		}
	}
	if res.Err == nil && len(res.Images) == 0 {
		res = &agent.Result{Err: errors.New("it was withheld")} // by middleware
	}
	if res.Err != nil {
		t.note("the black image is not the page; no screenshot could be taken: %v", res.Err)
		return placeholder()
	}
	return dataURL(res.Images[0].MIME, res.Images[0].Data)
}

// findTab makes a tab current, and lists the tabs.
func (t *turn) findTab(ctx context.Context) *agent.Result {
	tabs, err := t.tools.EnsureCurrent(ctx)
	switch {
	case err != nil:
		return &agent.Result{Err: err}
	case len(tabs) == 0:
		return t.tools.Do(ctx, agent.Call{Input: agent.Tabs{Action: "new"}})
	}
	return t.tools.Do(ctx, agent.Call{Input: agent.Tabs{}})
}

var placeholder = sync.OnceValue(func() string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 256, 256))) // a buffer takes every write
	return dataURL("image/png", data.Bytes())
})

func dataURL(mime string, data []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)
}
