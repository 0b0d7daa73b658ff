package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axdrive/axdrive/browser"
)

// Wait is the tool wait.
type Wait struct {
	Text     string         `json:"text,omitempty"`
	Ref      browser.Ref    `json:"ref,omitempty"`
	Selector string         `json:"selector,omitempty"`
	Target   *browser.Query `json:"target,omitempty" unlisted:"true"`
	State    string         `json:"state,omitempty" enum:"visible gone enabled still" about:"Of the text, ref or selector. still: stopped changing"`
	URL      string         `json:"url,omitempty" about:"Part of the address to reach"`
	Download bool           `json:"download,omitempty"`
	Seconds  float64        `json:"seconds,omitempty" about:"Just pause"`
	Timeout  float64        `json:"timeout,omitempty" about:"Seconds; default 10"`
}

const longestWait = 600 // seconds

func (in Wait) check() error {
	_, err := in.condition()
	return err
}

func (in Wait) condition() (none browser.Condition, err error) {
	var target browser.Target
	switch {
	case count(in.Text != "", in.Ref != "", in.Selector != "", in.Target != nil, in.URL != "", in.Download, in.Seconds != 0) > 1:
		return none, errors.New(`give at most one of "text", "ref", "selector", "url", "download" and "seconds"`)
	case max(in.Seconds, in.Timeout) > longestWait || min(in.Seconds, in.Timeout) < 0:
		return none, fmt.Errorf(`"seconds" and "timeout" must be from 0 to %d`, longestWait)
	case in.Seconds != 0:
		return browser.Elapsed(seconds(in.Seconds)), nil
	case in.Download:
		return browser.Downloaded(), nil
	case in.URL != "":
		return browser.URLMatches(in.URL), nil
	case in.Text != "" && in.State == "gone":
		return browser.TextGone(in.Text), nil
	case in.Text != "" && cmp.Or(in.State, "visible") == "visible":
		return browser.TextShown(in.Text), nil
	case in.Ref != "":
		target = in.Ref
	case in.Selector != "":
		target = browser.Query{Selector: in.Selector}
	case in.Target != nil:
		target = *in.Target
	case in.State == "":
		return browser.NetworkIdle(nil), nil
	case in.State != "still" || in.Text != "":
		return none, errors.New(`this "state" needs a "ref" or a "selector"`)
	}
	switch in.State {
	case "", "visible":
		return browser.Visible(target), nil
	case "gone":
		return browser.Hidden(target), nil
	case "enabled":
		return browser.Enabled(target), nil
	case "still":
		return browser.Still(target, 0), nil
	}
	return none, errors.New(`"state" must be one of visible, gone, enabled, still`)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func (in Wait) run(ctx context.Context, r *Request, res *Result) error {
	condition, _ := in.condition() // check has passed
	ctx, cancel := context.WithTimeout(ctx, seconds(in.Seconds+cmp.Or(in.Timeout, 10)))
	defer cancel()
	return r.report(res)(r.Tab.Wait(ctx, condition))
}
