package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestStorageMovesBetweenContexts(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": ""})
	isolated := &browser.Options{Workspace: browser.WorkspaceOptions{Isolated: true}}
	from, to := visitWith(t, connect(t, isolated), site), visitWith(t, connect(t, isolated), site)
	from.js(`document.cookie = "login=ada; max-age=9999"; localStorage.setItem("__proto__", "é\n")`)
	from.ok(from.Navigate(from.ctx, site.Other+"/"))
	from.js(`document.cookie = "elsewhere=1"; localStorage.elsewhere = 1`)
	dir := t.TempDir()
	path := filepath.Join(dir, "state.json")
	saved := func(b interface{ Browser() *browser.Browser }, opts *browser.StorageOptions) told {
		t.Helper()
		must(t, b.Browser().SaveStorage(from.ctx, path, opts))
		text, err := os.ReadFile(path)
		must(t, err)
		return told{t: t, text: string(text)}
	}
	fileWith(t, dir, "state.json", "old")
	must(t, os.Chmod(path, 0o644))
	saved(from, nil).says("login", "elsewhere", site.URL, site.Other)
	saved(from, &browser.StorageOptions{Origins: []string{site.URL + "/"}}).says("login").omits("elsewhere")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}

	to.js(`document.cookie = "mine=1"; localStorage.mine = 1`)
	must(t, to.Browser().LoadStorage(to.ctx, path))
	expired := `{"cookies": [{"name": "mine", "value": "stale", "domain": "127.0.0.1", "expires": 1000}]}`
	must(t, to.Browser().LoadStorage(to.ctx, fileWith(t, dir, "expired.json", expired)))
	chrometest.Until(t, to.Page(), `localStorage.length == 2 && document.cookie.includes("login")`)
	to.expect(`[document.cookie, localStorage.mine, localStorage.getItem("__proto__")].join()`, "mine=1; login=ada,1,é\n")
	if n := site.Count(site.URL + "/"); n != 2 {
		t.Errorf("the site got %d requests for its page, want those of the two tabs", n)
	}
	bad := fmt.Sprintf(`{"cookies": [{"name": "__Host-a", "value": "1", "domain": %q, "path": "/x"}]}`, ".shop.test")
	to.fails(nil, to.Browser().LoadStorage(to.ctx, fileWith(t, dir, "bad.json", bad))).says("__Host-a")

	fresh, err := to.Browser().NewWorkspace(&isolated.Workspace)
	must(t, err)
	must(t, fresh.LoadStorage(to.ctx, "testdata/storage-state.json"))
	must(t, fresh.SaveStorage(to.ctx, path, nil))
	text, err := os.ReadFile(path)
	must(t, err)
	told{t: t, text: string(text)}.omits("login").
		says(`"domain": "shop.localhost"`, `"domain": ".shop.test"`, `"expires": -1`, `"httpOnly": true`, `"partitionKey": "https://shop.test"`, `{\"café\":2}`)
}
