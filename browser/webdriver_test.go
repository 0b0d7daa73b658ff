package browser_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
)

// chromedriver starts a real one, and returns its address.
func chromedriver(t *testing.T) string {
	driver := exec.Command(chrometest.Program(t, "chromedriver", "chromium-driver"), "--port=0")
	out, err := driver.StdoutPipe()
	must(t, err)
	must(t, driver.Start())
	t.Cleanup(func() { _ = driver.Process.Kill(); _ = driver.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if m := regexp.MustCompile(`successfully on port (\d+)`).FindStringSubmatch(lines.Text()); m != nil {
			return "http://127.0.0.1:" + m[1]
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}

// Set AXDRIVE_TEST_GRID to the address of a Grid on this computer to try that in place of chromedriver.
func TestAWebDriverSessionIsMadeDrivenAndDeleted(t *testing.T) {
	t.Parallel()
	server := os.Getenv("AXDRIVE_TEST_GRID")
	if server == "" {
		server = chromedriver(t)
	}
	path, err := launcher.Find()
	must(t, err)
	site := chrometest.Serve(t, chrometest.Routes{"/": `<button onclick="this.textContent='Done'">Go</button><a target=_blank href="{{other}}/out">Leave</a>`})
	opts := allowing(t, site)
	opts.Capabilities = map[string]any{"goog:chromeOptions": map[string]any{
		"binary": path, "args": []string{"--headless", "--no-sandbox", "--disable-gpu", chrometest.LoopbackOnly},
	}}
	b, err := browser.Connect(chrometest.Context(t), "webdriver+"+server, opts)
	must(t, err)
	defer b.Close()
	s := visitWith(t, b, site)
	s.click("Go").says("Done")
	s.click("Leave").says("not allowed")
	s.nothingGotOut()
	must(t, b.Close())
	chrometest.Eventually(t, "no session is left", func() bool {
		var listed struct{ Value json.RawMessage }
		for _, list := range []string{"/sessions", "/status"} { // chromedriver's, and a Grid's
			res, err := http.Get(server + list)
			must(t, err)
			defer res.Body.Close()
			if json.NewDecoder(res.Body).Decode(&listed) != nil || strings.Contains(string(listed.Value), `"sessionId"`) {
				return false
			}
		}
		return true
	})
}

// The Grid here is a stand-in, in front of real Chromium.
func TestAGridSessionIsDeletedHoweverConnectingEnds(t *testing.T) {
	chrome, err := url.Parse(strings.Replace(chrometest.Shared().Address, "ws", "http", 1))
	must(t, err)
	for name, c := range map[string]struct{ capabilities, problem string }{
		"works":       {`{"se:cdp":"ws://node.invalid:4444/session/7/se/cdp"}`, ""},
		"no DevTools": {`{"browserName":"firefox"}`, "neither se:cdp"},
		"dead socket": {`{"se:cdp":"ws://SELF/nothing"}`, "cannot connect"},
	} {
		t.Run(name, func(t *testing.T) {
			var deleted atomic.Int32
			mux := http.NewServeMux()
			mux.HandleFunc("POST /wd/hub/session", func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(w, `{"value":{"sessionId":"7","capabilities":%s}}`, strings.ReplaceAll(c.capabilities, "SELF", r.Host))
			})
			mux.HandleFunc("DELETE /wd/hub/session/7", func(w http.ResponseWriter, _ *http.Request) {
				deleted.Add(1)
				fmt.Fprint(w, `{"value":null}`)
			})
			mux.Handle("/wd/hub/session/7/se/cdp", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = chrome }})
			grid := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, password, _ := r.BasicAuth(); password != "s3cret" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				mux.ServeHTTP(w, r)
			}))
			defer grid.Close()

			ctx := chrometest.Context(t)
			b, err := browser.Connect(ctx, "webdriver+"+strings.Replace(grid.URL, "//", "//me:s3cret@", 1)+"/wd/hub/", nil)
			if c.problem != "" {
				failure(t, err).says(c.problem).omits("s3cret")
			} else {
				must(t, err)
				_, err = b.Tabs(ctx)
				must(t, err)
				must(t, b.Close())
			}
			if n := deleted.Load(); n != 1 {
				t.Errorf("the session was deleted %d times", n)
			}
		})
	}
}
