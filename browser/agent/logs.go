package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ReadConsole is the tool read_console.
type ReadConsole struct {
	Filter string `json:"filter,omitempty" about:"Text to look for, e.g. error"`
	Limit  int    `json:"limit,omitempty"`
}

func (in ReadConsole) run(_ context.Context, r *Request, res *Result) error {
	if err := r.checkLogs(); err != nil {
		return err
	}
	var lines []string
	for _, line := range r.Tab.Console(time.Time{}) {
		// Whoever looks for errors wants the uncaught ones too.
		text := line.String()
		if line.Level == "exception" {
			text = "error, uncaught " + quote(line.Text)
		}
		lines = append(lines, text)
	}
	res.Text = latest(lines, in.Filter, in.Limit)
	return nil
}

// checkLogs does for a tab's logs what the browser does before reading its page.
func (r *Request) checkLogs() error {
	if err := r.Tab.Page().Err(); err != nil {
		return err
	}
	return r.set.policy.CheckDocument(r.Tab.URL())
}

// latest keeps the last lines that hold filter, and says what it left out.
func latest(lines []string, filter string, limit int) string {
	all, filter := len(lines), strings.ToLower(filter)
	lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(strings.ToLower(line), filter) })
	if len(lines) == 0 {
		return fmt.Sprintf("nothing to show, of %d logged", all)
	}
	first := len(lines)
	for size := 0; first > 0 && len(lines)-first < cmp.Or(limit, 50) && size < mostChars; first-- {
		size += len(lines[first-1])
	}
	text := strings.Join(lines[first:], "\n")
	if first > 0 {
		text = fmt.Sprintf("%d earlier are left out; use filter or limit\n%s", first, text)
	}
	return text
}

// JavaScript is the tool javascript_exec. Known secrets are scrubbed from its
// value, but a script can read and disguise any secret in the page.
type JavaScript struct {
	Script string `json:"script"`
}

func (in JavaScript) check() error {
	if strings.TrimSpace(in.Script) == "" {
		return errors.New(`"script" is empty`)
	}
	return nil
}

func (in JavaScript) run(ctx context.Context, r *Request, res *Result) (err error) {
	var value json.RawMessage
	if err = r.Tab.Evaluate(ctx, in.Script, &value); err == nil {
		res.Text, err = r.showJSON(value)
	}
	return err
}
