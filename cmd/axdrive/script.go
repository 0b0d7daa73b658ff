package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/axdrive/axdrive/browser/agent"
)

const mostScriptBytes = 16 << 20

// A scriptLine is a call, and where in its file it stands.
type scriptLine struct {
	number int
	call   agent.Call
}

var lineEnd = regexp.MustCompile(`\r+\n|\r|\n`)

// readScript reads tool calls, one JSON object a line, and reports every line that is wrong.
func readScript(file io.Reader, check func(agent.Call) error) ([]scriptLine, error) {
	const mostFaults = 20
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), mostScriptBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > mostScriptBytes:
		return nil, errors.New("it is over 16 MiB")
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	var lines []scriptLine
	var faults []error
	ids := map[string]int{}
	for i, text := range lineEnd.Split(string(data), -1) {
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' || strings.HasPrefix(text, "//") {
			continue
		}
		if text[0] == '[' {
			return nil, fmt.Errorf("line %d starts a JSON list; write one call a line, with no brackets or commas between them", i+1)
		}
		line := scriptLine{number: i + 1}
		err := json.Unmarshal([]byte(text), &line.call)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("not valid JSON at byte %d; write each call as one object on one line, with straight double quotes", syntax.Offset)
		} else if err == nil {
			err = check(line.call)
		}
		if id := line.call.RequestID; err == nil && id != "" {
			if first, used := ids[id]; used {
				err = fmt.Errorf("line %d has the same request_id, so this call would not act", first)
			}
			ids[id] = line.number
		}
		if err != nil {
			if faults = append(faults, fmt.Errorf("line %d: %w", line.number, err)); len(faults) == mostFaults {
				break
			}
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil, errors.New("it holds no calls")
	}
	return lines, errors.Join(faults...)
}
