package agent_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprintf(w, "%s|%s|%s", r.Method, r.Header.Get("Content-Type"), body)
}

func TestFetchAndTheNetworkLog(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<button onclick="fetch('/api/cart').then(r => r.text())">Load</button>`, "/api/cart": echo, "/admin": echo,
	})
	yes := false
	m := newModel(t, connect(t, policy.Config{
		AllowFetch: []string{"GET,POST " + site.URL + "/api"},
		Ask:        func(context.Context, policy.Request) (bool, error) { return yes, nil },
	}), nil)
	wantText(t, m.do("fetch", `{"url":%q}`, site.URL+"/api/cart"), "200", "GET||")
	m.do("navigate", `{"url":%q}`, site.URL)
	wantError(t, m.try("fetch", `{"url":"/admin"}`), policy.ErrNotAllowed)
	const write = `{"url":"/api/cart","method":"post","body":{"n":1},"request_id":%q}`
	wantError(t, m.try("fetch", write, "a"), policy.ErrNotAllowed, "said no")
	yes = true
	for range 2 {
		wantText(t, m.do("fetch", write, "b"), `POST|application/json|{\"n\":1}`)
	}
	if cart, admin := site.Count(site.URL+"/api/cart"), site.Count(site.URL+"/admin"); cart != 2 || admin != 0 {
		t.Errorf("%d requests for the cart and %d for /admin", cart, admin)
	}

	m.do("click", `{"ref":%q}`, m.ref("button"))
	line := m.do("read_network", `{"filter":"cart","limit":1}`).Text
	var id int
	_, err := fmt.Sscanf(line[max(strings.LastIndex(line, "#"), 0):], "#%d GET", &id)
	chrometest.Must(t, err)
	wantText(t, m.do("read_network", `{"id":%d}`, id), "GET||")
}

func TestUploadsStayInTheirFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	chrometest.Must(t, os.Mkdir(dir, 0o700))
	for _, name := range []string{"invoice.txt", "../private.txt"} {
		chrometest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("text"), 0o600))
	}
	m := newModel(t, connect(t, policy.Config{UploadDir: dir}), nil)
	m.do("navigate", `{"url":%q}`, chrometest.Serve(t, chrometest.Routes{"/": `<input id=f type=file aria-label=File>`}).URL)
	wantError(t, m.try("file_upload", `{"ref":%q,"paths":["../private.txt"]}`, m.ref("#f")), policy.ErrNotAllowed)
	m.wantPage("f.files.length", "0")
	m.do("file_upload", `{"ref":%q,"paths":"invoice.txt"}`, m.ref("#f"))
	m.wantPage("f.files[0].name", "invoice.txt")
}
