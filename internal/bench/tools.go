package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
)

func buildCommand() (program string, remove func(), err error) {
	folder, err := os.MkdirTemp("", "axdrive-bench")
	if err != nil {
		return "", nil, err
	}
	program, remove = filepath.Join(folder, "axdrive"), func() { os.RemoveAll(folder) }
	build := exec.Command("go", "build", "-o", program, "./cmd/axdrive")
	build.Dir, build.Stderr = "../..", os.Stderr
	return program, remove, build.Run()
}

// toolJobs are the jobs of a model that calls tools on a tab.
func toolJobs(ctx context.Context, tab *browser.Tab, call func(tool, arguments string) (string, error)) ([]job, error) {
	page, err := call("read_page", `{}`)
	if err != nil {
		return nil, err
	}
	js := func(script string) func() error { return func() error { return tab.Evaluate(ctx, script, nil) } }
	names := regexp.MustCompile(`<(\w+)>`)
	use := func(tool, arguments, want string) func() error {
		arguments = names.ReplaceAllStringFunc(arguments, func(name string) string {
			return regexp.MustCompile(`"` + name[1:len(name)-1] + `" \[(ref_\d+)`).FindStringSubmatch(page)[1]
		})
		return func() error {
			text, err := call(tool, arguments)
			return done(strings.Contains(text, want), err)
		}
	}
	return []job{
		{"read", js(beforeRead), use("read_page", `{}`, `button "Go"`)},
		{"snapshot", js(beforeRead), use("read_page", `{"filter": "all", "depth": 1000, "max_chars": 10000000}`, `button "Go"`)},
		{"find", js(beforeRead), use("find", `{"query": "notes box"}`, "Notes")},
		{"query", js(beforeRead), use("find", `{"selector": "#notes"}`, "Notes")},
		{"text", js(beforeRead), use("get_page_text", `{"max_chars": 10000000}`, "Second")},
		{"click-settled", js(beforeClick), use("click", `{"ref": "<Go>"}`, "Clicked")},
		{"fill-settled", js(beforeFill), use("form_input", `{"ref": "<Field>", "value": "new words"}`, "")},
		{"drag-settled", js(beforeDrag), use("drag", `{"ref": "<First>", "to_ref": "<Second>"}`, "")},
		{"screenshot", js(beforeRead), use("screenshot", `{}`, "")},
		{"screenshot-marks", js(beforeRead), use("screenshot", `{"marks": true}`, "")},
	}, nil
}

var tools = driver{name: "tools", open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
	tab, closeTab, err := front(ctx, chrome, url)
	if err != nil {
		return nil, nil, err
	}
	set := agent.New(tab.Browser(), &agent.Options{Grant: []string{tab.ID()}})
	jobs, err := toolJobs(ctx, tab, func(tool, arguments string) (string, error) {
		result := set.Call(ctx, tool, []byte(arguments))
		return result.String(), result.Err
	})
	return jobs, closeTab, err
}}

func overMCP(program string) driver {
	return driver{name: "MCP", elsewhere: true, open: func(ctx context.Context, chrome, url string) ([]job, func(), error) {
		tab, closeTab, err := front(ctx, chrome, url)
		if err != nil {
			return nil, nil, err
		}
		server := exec.Command(program, "mcp", "--cdp", chrome, "--tab", tab.ID())
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
		if err != nil {
			return nil, nil, err
		}
		jobs, err := toolJobs(ctx, tab, func(tool, arguments string) (text string, err error) {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
			if err != nil {
				return "", err
			}
			for _, part := range result.Content {
				if part, ok := part.(*mcp.TextContent); ok {
					text += part.Text
				}
			}
			if result.IsError {
				return "", errors.New(text)
			}
			return text, nil
		})
		return jobs, func() {
			// Linux alone tells the peak resident size this way.
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
			if peak := regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status); peak != nil {
				fmt.Printf("axdrive mcp on the %s page: at most %s resident\n", filepath.Base(url), peak[1])
			}
			session.Close()
			closeTab()
		}, err
	}}
}

// commandLine times whole runs: start, connect, open the page, do the work and close it.
func commandLine(program string) driver {
	return driver{name: "command line", elsewhere: true, open: func(_ context.Context, chrome, url string) ([]job, func(), error) {
		command := func(want string, args ...string) func() error {
			return func() error {
				out, err := exec.Command(program, append(args, "--cdp", chrome, url)...).Output()
				return done(strings.Contains(string(out), want), err)
			}
		}
		return []job{
			{"read", nil, command(`button "Go"`, "snapshot")},
			{"text", nil, command("Second", "text")},
			{"screenshot", nil, command("", "screenshot", "-o", program+".jpg")},
		}, func() {}, nil
	}}
}
