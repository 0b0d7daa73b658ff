package main

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/gif"
	_ "image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
)

// The test binary doubles as the command, so that tests can kill it.
func TestMain(m *testing.M) {
	if os.Getenv("AXDRIVE_TEST_AS_COMMAND") != "" {
		main()
		return
	}
	chrometest.Main(m)
}

// command can reach only the test's own Chrome, whatever its arguments.
func command(t *testing.T, args ...string) *exec.Cmd {
	program, err := os.Executable()
	chrometest.Must(t, err)
	cmd := exec.CommandContext(chrometest.Context(t), program, args...)
	cmd.Env = append(os.Environ(), "AXDRIVE_TEST_AS_COMMAND=1", "AXDRIVE_CDP="+chrometest.Shared().Address, "GORACE=atexit_sleep_ms=0")
	cmd.Dir = t.TempDir()
	return cmd
}

// axdrive runs the command, checks its exit code, and returns both of its outputs.
func axdrive(t *testing.T, code int, input string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := command(t, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		t.Fatalf("axdrive %q: %v, want exit code %d\n%s%s", args, err, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantImage(t *testing.T, name, format string) {
	t.Helper()
	data, err := os.ReadFile(name)
	chrometest.Must(t, err)
	if _, got, err := image.DecodeConfig(bytes.NewReader(data)); got != format {
		t.Errorf("%s is %q, not %s: %v", name, got, format, err)
	}
}

func TestOneShotCommands(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": "<title>Orders</title><p>Three \x1b[2Jwaiting</p><button>Ship</button>", "/mine": `<h1>Dear Bob</h1>`})
	out, _ := axdrive(t, 0, "", "snapshot", site.URL, "--filter", "interactive", "--isolated")
	wantIn(t, out, `page "Orders"`, `button "Ship" [ref_`)
	if out, _ = axdrive(t, 0, "", "text", site.URL); !strings.Contains(out, "waiting") || strings.Contains(out, "\x1b") {
		t.Errorf("text: %q", out)
	}
	file := filepath.Join(t.TempDir(), "shot.PNG")
	axdrive(t, 0, "", "screenshot", site.URL, "-o", file)
	wantImage(t, file, "png")
	_, errs := axdrive(t, exitFailed, "", "snapshot", site.URL+"/missing")
	wantIn(t, errs, "404")

	persons := chrometest.Shared().Open(t, site.Other+"/mine")
	out, _ = axdrive(t, 0, "", "snapshot", "--json", "--tab", string(persons.ID()[:8]))
	if wantIn(t, out, "Dear Bob"); !json.Valid([]byte(out)) {
		t.Errorf("not JSON: %s", out)
	}
	if out, _ = axdrive(t, 0, "", "tabs"); !strings.Contains(out, string(persons.ID()[:8])) || strings.Contains(out, site.URL) {
		t.Errorf("want the person's tab to stay, and the commands' own to go:\n%s", out)
	}
}

func TestLaunchAndDoctor(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<script>document.write("Width " + innerWidth)</script>`})
	out, _ := axdrive(t, 0, "", "text", "--launch", "--window-size", "800x600", "--chrome-flag", chrometest.LoopbackOnly, site.URL)
	wantIn(t, out, "Width 800")
	out, _ = axdrive(t, 0, "", "doctor")
	wantIn(t, out, "ok      screenshot")
	out, _ = axdrive(t, exitNoBrowser, "", "doctor", "--profile", t.TempDir())
	wantIn(t, out, "FAILED")
}

func TestMistakesAreNamed(t *testing.T) {
	t.Setenv("AXDRIVE_TEST_SHORT", "éé\n") // too short to be scrubbed, though it has five bytes
	site := chrometest.Serve(t, nil)
	policyFile := filepath.Join(t.TempDir(), "policy.json")
	chrometest.Must(t, os.WriteFile(policyFile, []byte(`{"allow": ["https://shop.test"]}`), 0o600))
	for _, c := range []struct {
		code int
		says string
		args []string
	}{
		{exitUsage, `no command "snap"`, []string{"snap"}},
		{exitUsage, "colour", []string{"snapshot", "--colour"}},
		{exitUsage, "URL or --tab", []string{"snapshot"}},
		{exitUsage, `"filter"`, []string{"snapshot", "--filter", "some", site.URL}},
		{exitUsage, "-o FILE", []string{"screenshot", site.URL}},
		{exitUsage, "not both", []string{"mcp", "--launch", "--cdp", site.URL}},
		{exitUsage, "--policy is empty", []string{"mcp", "--policy", ""}},
		{exitUsage, "rule", []string{"mcp", "--allow", ""}},
		{exitUsage, "widen", []string{"mcp", "--policy", policyFile, "--allow", site.URL}},
		{exitUsage, "environment variable", []string{"mcp", "--secret", "canary"}},
		{exitUsage, "three or more characters", []string{"mcp", "--secret", "AXDRIVE_TEST_SHORT"}},
		{exitUsage, "--header number 1", []string{"mcp", "--header", "Bearer canary"}},
		{exitUsage, "not set", []string{"mcp", "--header", "X-Key: ${AXDRIVE_TEST_UNSET}"}},
		{exitUsage, "your own logins", []string{"mcp", "--state", "state.json"}},
		{exitUsage, ".gif", []string{"mcp", "--record", "run.mp4"}},
		{exitNotAllowed, "not allowed", []string{"text", "--policy", policyFile, site.URL}},
		{exitNoBrowser, "", []string{"tabs", "--profile", t.TempDir()}},
	} {
		if out, errs := axdrive(t, c.code, "", c.args...); out != "" || !strings.Contains(errs, c.says) || strings.Contains(errs, "canary") {
			t.Errorf("axdrive %q printed %q and %q", c.args, out, errs)
		}
	}
}

func TestConfigAndExtension(t *testing.T) {
	const rule = `GET,POST https://shop.test/"a"`
	for client := range strings.SplitSeq(clients, "|") {
		out, _ := axdrive(t, 0, "", "config", client, "--allow-fetch", rule)
		if wantIn(t, out, `"--allow-fetch"`, `"GET,POST https://shop.test/\"a\""`); client != "codex" && !json.Valid([]byte(out)) {
			t.Errorf("%s: %s", client, out)
		}
	}
	dir := t.TempDir()
	axdrive(t, 0, "", "extension", dir)
	_, err := os.Stat(filepath.Join(dir, "manifest.json"))
	chrometest.Must(t, err)
}
