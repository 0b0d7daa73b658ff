package browser_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
)

// letter is the person's page. Nothing attaches to it, so it tells the server how it is.
const letter = `<title>letter</title><textarea id=draft autofocus></textarea><a id=file href=/file download=mine.txt></a><script>
	let n = 0, blurs = 0
	const tell = () => fetch("/state", {method: "POST", body: JSON.stringify({n: ++n, blurs, draft: draft.value,
		focused: document.hasFocus() && document.activeElement == draft && !document.hidden})})
	onblur = () => { blurs++; tell() }
	onfocus = oninput = draft.onfocus = document.onvisibilitychange = tell
	onkeydown = e => { if (e.key == "F2") file.click() }
	tell()
</script>`

type letterState struct {
	N, Blurs int
	Draft    string
	Focused  bool
}

// person sits at an everyday Chrome, with a keyboard.
type person struct {
	t                  *testing.T
	profile, downloads string

	mu    sync.Mutex
	state letterState
}

func (p *person) hear(_ http.ResponseWriter, r *http.Request) {
	var state letterState
	p.mu.Lock()
	defer p.mu.Unlock()
	if json.NewDecoder(r.Body).Decode(&state) == nil && state.N > p.state.N {
		p.state = state
	}
}

func (p *person) sees() letterState {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *person) awaitFocus(focused bool) {
	p.t.Helper()
	chrometest.Eventually(p.t, fmt.Sprint("the letter's focus is ", focused), func() bool { return p.sees().Focused == focused })
}

func (p *person) xdotool(args ...string) {
	p.t.Helper()
	must(p.t, exec.Command(chrometest.Program(p.t, "xdotool", "xdotool"), args...).Run())
}

// goesOn types more, wherever the keyboard's focus is, and checks that it lands in the draft.
func (p *person) goesOn(text string) {
	p.t.Helper()
	want := strings.TrimSpace(p.sees().Draft) + text
	p.xdotool("type", text)
	chrometest.Eventually(p.t, "the draft is "+want, func() bool { return strings.TrimSpace(p.sees().Draft) == want })
}

// startChrome starts it without any debugging flag, with chrome://inspect/#remote-debugging ticked.
func (p *person) startChrome(address string) {
	t := p.t
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	must(t, os.Mkdir(filepath.Join(p.profile, "Default"), 0o700))
	for name, text := range map[string]string{
		"Local State":         `{"devtools":{"remote_debugging":{"user-enabled":true}}}`,
		"Default/Preferences": fmt.Sprintf(`{"download":{"default_directory":%q}}`, p.downloads),
		"DevToolsActivePort":  fmt.Sprint(free.Addr().(*net.TCPAddr).Port, "\n/earlier"), // or else it takes 9222
	} {
		must(t, os.WriteFile(filepath.Join(p.profile, name), []byte(text), 0o600))
	}
	path, err := launcher.Find()
	must(t, err)
	chrome := exec.Command(path, "--user-data-dir="+p.profile, "--no-first-run", "--no-sandbox", "--disable-gpu", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--window-position=0,0", "--window-size=1280,900", chrometest.LoopbackOnly, address)
	chrome.Env = append(os.Environ(), "TMPDIR="+filepath.Dir(p.profile))
	chrome.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	chrome.Stderr, chrome.WaitDelay = &strings.Builder{}, 5*time.Second // so that Wait waits for all its processes
	must(t, chrome.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-chrome.Process.Pid, syscall.SIGKILL)
		_ = chrome.Wait()
	})
	p.awaitFocus(true)
	chrometest.Eventually(t, "Chrome listens", func() bool {
		address, _ := launcher.Running(p.profile)
		return strings.Contains(address, "/devtools/browser/")
	})
}

// answers connects, and answers Chrome's prompt with keys. Chrome ignores those that come too soon, so the last is repeated.
func (p *person) answers(keys ...string) (b *browser.Browser, err error) {
	asked, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		b, err = browser.Connect(chrometest.Context(p.t), "", &browser.Options{Profile: p.profile, OnApproval: func() { close(asked) }})
	}()
	select {
	case <-asked:
	case <-done:
		p.t.Fatalf("nobody was told of a prompt: %v", err)
	}
	p.awaitFocus(false)
	for ; ; keys = keys[len(keys)-1:] {
		p.xdotool(append([]string{"key"}, keys...)...)
		select {
		case <-done:
			p.awaitFocus(true)
			return b, err
		case <-time.After(time.Second):
		}
	}
}

func TestThePersonWorksOnInTheirOwnChrome(t *testing.T) {
	chrometest.Display(t)
	// Which window gets the focus is up to the window manager.
	manager := exec.Command(chrometest.Program(t, "openbox", "openbox"), "--sm-disable")
	must(t, manager.Start())
	t.Cleanup(func() { _ = manager.Process.Kill(); _ = manager.Wait() })
	home, err := os.MkdirTemp("", "person") // short, for Chrome's socket
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	p := &person{t: t, profile: filepath.Join(home, "profile"), downloads: t.TempDir()}
	must(t, os.Mkdir(p.profile, 0o700))
	site := chrometest.Serve(t, chrometest.Routes{
		"/letter": letter, "/state": p.hear, "/file": "mine", "/receipt": "Receipt",
		"/": `<input aria-label=Name><button onclick="seen.push(event.isTrusted)">Order</button><a target=_blank href=/receipt>Receipt</a>`,
	})
	defer func() {
		if t.Failed() {
			t.Logf("the letter: %+v", p.sees())
		}
	}()
	p.startChrome(site.URL + "/letter")

	_, err = p.answers("Escape")
	failure(t, err).is(browser.ErrDenied).says("refused")
	b, err := p.answers("Tab", "space")
	must(t, err)
	t.Cleanup(func() { b.Close() })
	p.goesOn("Dear")
	blurs := p.sees().Blurs

	s := visitWith(t, b, site)
	s.click("Name")
	s.ok(s.Type(s.ctx, "Agent")).says(`value="Agent"`)
	s.click("Order")
	s.saw("true")
	_, err = s.Screenshot(s.ctx, nil)
	must(t, err)
	in := func(opts *browser.WorkspaceOptions) story {
		w, err := b.NewWorkspace(opts)
		must(t, err)
		tab, err := w.Open(s.ctx, site.URL)
		must(t, err)
		there := story{t, tab, s.ctx, site}
		there.click("Order")
		return there
	}
	isolated := in(&browser.WorkspaceOptions{Isolated: true})
	p.goesOn("Sir")
	if p.sees().Blurs != blurs {
		t.Error("the person's tab lost the focus")
	}

	// These take the focus, and it is given back.
	for _, s := range []story{s, isolated, in(&browser.WorkspaceOptions{Window: true})} {
		p.awaitFocus(true)
		popup := s.popup(s.Click(s.ctx, s.ref("Receipt"), nil))
		told{t: t, text: popup.readAll()}.says("Receipt")
		p.awaitFocus(true)
		p.goesOn("x")
	}

	p.xdotool("key", "F2")
	chrometest.Eventually(t, "their download is in their folder", func() bool {
		_, err := os.Stat(filepath.Join(p.downloads, "mine.txt"))
		return err == nil
	})
	must(t, b.Close())
	if got := strings.TrimSpace(p.sees().Draft); got != "DearSirxxx" {
		t.Errorf("the draft is %q", got)
	}
}
