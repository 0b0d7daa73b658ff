package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
)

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

// lineBreaks are those that JSON allows raw inside a string.
var lineBreaks = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`, "\u0085", `\u0085`)

// showJSON puts a JSON value on one line, scrubbed and bounded.
func (r *Request) showJSON(value []byte) (string, error) {
	var line bytes.Buffer
	if err := json.Compact(&line, value); err != nil {
		return "", err
	}
	kept, note := cut(lineBreaks.Replace(r.browser.Redact(line.String())), mostChars)
	return kept + note, nil
}
