package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/internal/chrometest"
)

const cleanScript = `{"tool":"navigate","url":"shop.test"}` + "\n" + `{"tool":"type","text":"Zoë"}` + "\n"

func anyCall(agent.Call) error { return nil }

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanScript)
	chrometest.Must(t, err)
	want := []agent.Input{agent.Navigate{URL: "shop.test"}, agent.Type{Text: "Zoë"}}
	for _, script := range []string{
		cleanScript, "\ufeff" + cleanScript, utf16, strings.TrimSpace(cleanScript), "# orders\n\n " + cleanScript + "\n\n",
		strings.ReplaceAll(cleanScript, "\n", "\r\n"), strings.ReplaceAll(cleanScript, "\n", "\r"),
	} {
		lines, err := readScript(strings.NewReader(script), anyCall)
		if err != nil || len(lines) != 2 || !reflect.DeepEqual([]agent.Input{lines[0].call.Input, lines[1].call.Input}, want) {
			t.Errorf("%q: %+v, %v", script, lines, err)
		}
	}
	const pay = `{"tool":"click","ref":1,"request_id":"a"}` + "\n"
	for script, says := range map[string]string{
		"":         "no calls",
		"[\n{}\n]": "JSON list",
		"null":     "line 1",
		cleanScript + "{“tool”: “read_page”}":                   "line 3: not valid JSON",
		strings.ReplaceAll(cleanScript, "ë", "\xeb"):            "UTF-8",
		"\ufeff" + strings.ReplaceAll(cleanScript, "ë", "\xeb"): "UTF-8",
		pay + pay: "line 2: line 1 has the same request_id",
	} {
		if _, err := readScript(strings.NewReader(script), anyCall); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v, want %q", script, err, says)
		}
	}
}

func TestScriptLimits(t *testing.T) {
	full := cleanScript + "#" + strings.Repeat("x", 16<<20-len(cleanScript)-1)
	if lines, err := readScript(strings.NewReader(full), anyCall); err != nil || len(lines) != 2 {
		t.Errorf("16 MiB gave %d calls, %v", len(lines), err)
	}
	if _, err := readScript(strings.NewReader(full+"x"), anyCall); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("a byte more gave %v", err)
	}
	if _, err := readScript(strings.NewReader(strings.Repeat("{\n", 50)), anyCall); err == nil || strings.Count(err.Error(), "not valid JSON") != 20 {
		t.Errorf("50 faults gave %v", err)
	}
}

func FuzzReadScript(f *testing.F) {
	f.Add(cleanScript)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, script string) {
		lines, err := readScript(strings.NewReader(script), anyCall)
		for _, line := range lines {
			if err == nil && line.call.Tool() == "" {
				t.Errorf("line %d passed without a tool", line.number)
			}
		}
	})
}

const checkout = `<form method=post action=/order><input name=item aria-label=Item><button>Buy</button></form>`

func TestRun(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": checkout, "/order": func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "Ordered "+r.FormValue("item"))
	}})
	script := fmt.Sprintf(`{"tool":"navigate","url":%q}
		{"tool":"form_input","target":{"label":"Item"},"value":"mug"}
		{"tool":"click","target":{"role":"button","name":"Buy"}}
		{"tool":"screenshot"}
		`, site.URL)

	_, errs := axdrive(t, exitUsage, script+`{"tool":"click"}`+"\n"+`{"tool":"key","text":"Entr"}`, "run", "-")
	wantIn(t, errs, "line 5", "line 6")
	axdrive(t, exitNotAllowed, script+`{"tool":"javascript_exec","script":"1"}`, "run", "-")
	if n := site.Count(site.URL + "/"); n != 0 {
		t.Errorf("a script with a fault made %d requests", n)
	}
	axdrive(t, exitNotAllowed, script, "run", "--confirm", "click", "-")

	dir := t.TempDir()
	out, _ := axdrive(t, 0, script, "run", "--json", "--overlay", "--images", dir, "--record", filepath.Join(dir, "run.gif"), "-")
	wantIn(t, out, `{"line":3,"tool":"click","ok":true`, "Ordered mug", `"images":[`)
	wantImage(t, filepath.Join(dir, "run.gif"), "gif")
	if n := site.Count(site.URL + "/order"); n != 1 {
		t.Errorf("%d orders", n)
	}
}

func TestAKilledSubmitIsNeverSentAgain(t *testing.T) {
	arrived, killed := make(chan struct{}, 9), make(chan struct{})
	site := chrometest.Serve(t, chrometest.Routes{"/": checkout, "/order": func(w http.ResponseWriter, _ *http.Request) {
		arrived <- struct{}{}
		<-killed
		_, _ = io.WriteString(w, "Order placed")
	}})
	journal := filepath.Join(t.TempDir(), "journal")
	const buy = `{"tool":"click","target":{"name":"Buy"},"request_id":"order-1"}`
	script := fmt.Sprintf(`{"tool":"navigate","url":%q}`+"\n"+buy, site.URL)

	first := command(t, "run", "--journal", journal, "-")
	first.Stdin, first.Stderr = strings.NewReader(script), os.Stderr
	chrometest.Must(t, first.Start())
	select {
	case <-arrived:
	case <-chrometest.Context(t).Done():
		t.Fatal("no order came")
	}
	chrometest.Must(t, first.Process.Kill())
	_ = first.Wait() // it was killed
	close(killed)

	for _, again := range []string{script, buy} {
		_, errs := axdrive(t, exitUnknown, again, "run", "--journal", journal, "-")
		wantIn(t, errs, "outcome unknown")
	}
	out, _ := axdrive(t, 0, "", "journal", journal)
	wantIn(t, out, `request_id="order-1"`)
	tab := strings.Fields(out)[3]
	inTab := []string{"run", "--journal", journal, "--tab", tab, "-"}
	axdrive(t, 0, `{"tool":"wait","text":"Order placed"}`, inTab...)
	const closeIt = `{"tool":"tabs","action":"close"}`
	axdrive(t, exitUnknown, `{"tool":"navigate","url":"reload"}`, inTab...)
	axdrive(t, exitUnknown, closeIt, inTab...)

	axdrive(t, 0, "", "journal", "--acknowledge", tab, journal)
	axdrive(t, exitUnknown, buy, inTab...)
	axdrive(t, 0, closeIt, inTab...)
	if n := site.Count(site.URL + "/order"); n != 1 {
		t.Errorf("the server counted %d orders", n)
	}
}

func TestStateAndSecretsComeFromOutsideTheCommandLine(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/in": `<script>document.cookie = "guest=Ann; max-age=99"; localStorage.cart = "mug"</script>`,
		"/":   `<p>Key: plum,canary</p><b>bold-canary</b><script>document.write([document.cookie, localStorage.cart])</script>`,
	})
	t.Setenv("SHOP_KEY", "plum,canary")
	state := filepath.Join(t.TempDir(), "state.json")
	axdrive(t, 0, "", "text", "--isolated", "--state", state, site.URL+"/in")
	out, _ := axdrive(t, 0, "", "text", "--isolated", "--state", state, "--secret", "SHOP_KEY", "--secret-selector", ":is(i, b)", site.URL)
	if wantIn(t, out, "guest=Ann,mug"); strings.Contains(out, "canary") {
		t.Errorf("a secret is shown:\n%s", out)
	}

	chrometest.Must(t, os.WriteFile(state, []byte("notes"), 0o600))
	axdrive(t, exitUsage, "", "text", "--isolated", "--state", state, site.URL)
	if data, _ := os.ReadFile(state); string(data) != "notes" {
		t.Errorf("a file that did not load was replaced by %s", data)
	}
}
