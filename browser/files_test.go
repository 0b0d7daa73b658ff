package browser_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/launcher"
)

func fileWith(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

const reportsFiles = `<script>async function report(input) { for (const f of [...input.files]) top.postMessage(f.name + ":" + await f.text(), "*") }
	addEventListener("change", e => report(e.target))</script>`

func TestUpload(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/": reportsFiles + `<input type=file id=plain accept=".png"><input type=file id=hidden hidden multiple><input type=file id=off disabled>
			<label for=hidden>Attach</label><input type=file id=eager onchange="event.stopPropagation(); report(this); this.value = ''">
			<button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => report(i); i.click()">Browse</button>
			<iframe src="{{other}}/frame"></iframe>`,
		"/frame": reportsFiles + `<input type=file hidden id=far><button onclick="far.click()">Far away</button>`,
	})
	dir := t.TempDir()
	a, b := fileWith(t, dir, "a é.txt", "one"), fileWith(t, dir, "b.txt", "two")
	rules, err := policy.New(policy.Config{UploadDir: dir})
	must(t, err)
	for _, remote := range []bool{false, true} {
		s := visitWith(t, connect(t, &browser.Options{Policy: rules, Remote: remote}), site)
		got := func(want string) {
			t.Helper()
			chrometest.Until(t, s.Page(), fmt.Sprintf("seen.join() == %q", want))
			s.js("seen.length = 0")
		}
		s.ok(s.Upload(s.ctx, css("#plain"), a)).says(`given "a é.txt"`, `asks for ".png"`)
		got("a é.txt:one")
		s.ok(s.Upload(s.ctx, css("#hidden"), a, b))
		got("a é.txt:one,b.txt:two")
		s.ok(s.UploadByRule(s.ctx, css("label"), "b.txt"))
		got("b.txt:two")
		s.ok(s.Upload(s.ctx, css("#eager"), b)).says("emptied the input")
		got("b.txt:two")
		s.ok(s.Upload(s.ctx, s.ref("Far away"), b)).omits("asks for a file")
		got("b.txt:two")
		s.fails(s.Upload(s.ctx, nil, a)).is(browser.ErrNoChooser)
		s.click("Browse").says("asks for a file")
		s.ok(s.Upload(s.ctx, nil, a))
		got("a é.txt:one")

		s.fails(s.Upload(s.ctx, css("#plain"), a, b)).says("takes one file")
		s.fails(s.Upload(s.ctx, css("#off"), a)).says("disabled")
		s.fails(s.Upload(s.ctx, css("#plain"), filepath.Join(dir, "missing"))).is(os.ErrNotExist)
		s.fails(s.Upload(s.ctx, css("#plain"), dir)).says("not a regular file")
		s.fails(s.UploadByRule(s.ctx, css("#plain"), fileWith(t, t.TempDir(), "outside", "x"))).is(policy.ErrNotAllowed)
		s.saw("")
	}
}

func TestOnlyUploadsOverTheConnectionAreLimited(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<input type=file id=pick hidden><button onclick="seen.push('click'); pick.click()">Browse</button>`})
	large := fileWith(t, t.TempDir(), "film.mp4", "")
	must(t, os.Truncate(large, browser.MaxBody+1))
	s := visitWith(t, connect(t, &browser.Options{Remote: true}), site)
	s.fails(s.Upload(s.ctx, css("button"), large)).is(browser.ErrTooLarge).says("32 MiB")
	s.saw("")
	s = visitWith(t, connect(t, nil), site)
	s.ok(s.Upload(s.ctx, css("button"), large))
	s.expect("String(pick.files[0].size)", fmt.Sprint(browser.MaxBody+1))
}

func attachment(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", r.FormValue("name")))
	_, _ = io.WriteString(w, r.FormValue("say"))
}

// downloaded waits for the latest download to complete, and returns its path.
func (s story) downloaded(count int) string {
	s.Helper()
	s.ok(s.Wait(s.ctx, browser.Downloaded())).says("completed")
	all := s.Downloads()
	if len(all) != count {
		s.Fatalf("want %d downloads, got %v", count, all)
	}
	return all[count-1].Path
}

func TestDownloadsInOurOwnContext(t *testing.T) {
	release := make(chan bool)
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<a href="/file?name=report.txt&say=new">Report</a> <a href="/file?name=../../.bashrc&say=x" target=_blank>Popup</a>
			<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Export</button>
			<a href="/big">Big</a>`,
		"/file": attachment,
		"/big": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=big.bin")
			w.Header().Set("Content-Type", "application/zip")
			_, _ = w.Write(make([]byte, 8192))
			_ = http.NewResponseController(w).Flush()
			select {
			case <-release:
			case <-r.Context().Done():
			}
			panic(http.ErrAbortHandler)
		},
	})
	dir := t.TempDir()
	old := fileWith(t, dir, "report.txt", "old")
	s := visitWith(t, connect(t, &browser.Options{DownloadDir: dir, Workspace: browser.WorkspaceOptions{Isolated: true}}), site)
	s.click("Report").says(`download of "report.txt"`).omits("was not opened", "no page")
	if path := s.downloaded(1); path != filepath.Join(dir, "report (1).txt") {
		t.Errorf("it went to %s", path)
	}
	expectFile(t, filepath.Join(dir, "report (1).txt"), "new")
	expectFile(t, old, "old")
	s.click("Export").says(`download of "made.txt"`)
	expectFile(t, s.downloaded(2), "made")
	s.click("Popup")
	if path := s.downloaded(3); filepath.Dir(path) != dir || filepath.Base(path)[0] == '.' {
		t.Errorf("it went to %s", path)
	}
	s.ok(s.Navigate(s.ctx, site.URL+"/file?name=direct.txt&say=direct")).says(`download of "direct.txt"`).omits("was not opened")
	expectFile(t, s.downloaded(4), "direct")
	s.click("Big").says(`download of "big.bin"`, "wait for it")
	close(release)
	s.ok(s.Wait(s.ctx, browser.Downloaded())).says("failed")
}

func TestDownloadsOutliveALaunchedChrome(t *testing.T) {
	b, err := browser.Launch(chrometest.Context(t), &browser.LaunchOptions{Flags: []string{chrometest.LoopbackOnly, "--disable-gpu"}})
	must(t, err)
	defer b.Close()
	s := visitWith(t, b, chrometest.Serve(t, chrometest.Routes{"/": `<a download href="/file?name=kept.txt&say=kept">Report</a>`, "/file": attachment}))
	s.click("Report").says(`download of "kept.txt"`)
	path := s.downloaded(1)
	must(t, b.Close())
	expectFile(t, path, "kept")
	must(t, os.Remove(path))
	if folder := filepath.Dir(path); !strings.HasPrefix(filepath.Base(folder), "axdrive-downloads-") || os.Remove(folder) != nil {
		t.Errorf("%s is not a folder of its own", folder)
	}
}

func TestDownloadsLeaveThePersonsFolderAlone(t *testing.T) {
	profile, theirs, ours := t.TempDir(), t.TempDir(), t.TempDir()
	preferences, err := json.Marshal(map[string]any{"download": map[string]any{"default_directory": theirs}})
	must(t, err)
	must(t, os.Mkdir(filepath.Join(profile, "Default"), 0o700))
	fileWith(t, filepath.Join(profile, "Default"), "Preferences", string(preferences))
	chrome := chrometest.Start(t, launcher.Options{Profile: profile, Flags: []string{"--password-store=basic", "--use-mock-keychain"}})
	b, err := browser.Connect(chrometest.Context(t), chrome.Address, &browser.Options{DownloadDir: ours})
	must(t, err)
	defer b.Close()
	site := chrometest.Serve(t, chrometest.Routes{"/": `<a href="/file?name=ours.txt&say=ours">Report</a>`, "/file": attachment})
	s := visitWith(t, b, site)

	chrometest.Eval(t, chrome.Open(t, site.URL+"/"), `location = "/file?name=theirs.txt&say=theirs"`)
	chrometest.Eventually(t, "the person's download", func() bool {
		got, _ := os.ReadFile(filepath.Join(theirs, "theirs.txt"))
		return string(got) == "theirs"
	})
	s.click("Report")
	if path := s.downloaded(1); path != filepath.Join(theirs, "ours.txt") {
		t.Errorf("it went to %s", path)
	}
	expectFile(t, filepath.Join(theirs, "ours.txt"), "ours")
}

func TestOriginals(t *testing.T) {
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 20, 20))))
	picture := encoded.String() + "bytes that no encoder would write"
	const pdf, drawing = "%PDF-1.4\n\xff\xfe binary\n%%EOF", "\ufeff<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"
	data := "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(picture))
	site := chrometest.Serve(t, chrometest.Routes{
		"/": `<script>document.cookie = "originals=1"</script><img id=far src="{{other}}/far.exe"><img id=data src="` + data + `"><img id=blob><img id=svg src=/a.svg>
			<embed id=pdf src=/private.pdf><p id=none>Text</p><iframe id=page src=/page></iframe>
			<script>var ready = fetch(data.src).then(r => r.blob()).then(b => { blob.src = URL.createObjectURL(b); return blob.decode() }).then(() => URL.revokeObjectURL(blob.src))</script>`,
		"/page":    "Private text",
		"/far.exe": answer(200, picture, "Content-Type", "image/png", "Cache-Control", "no-store"),
		"/a.svg":   answer(200, drawing, "Content-Type", "image/svg+xml"),
		"/private.pdf": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("originals"); err != nil {
				http.Error(w, "sign in", http.StatusForbidden)
				return
			}
			answer(200, pdf, "Content-Type", "application/pdf", "Cache-Control", "no-store")(w, r)
		},
	})
	dir := t.TempDir()
	s := visitWith(t, connect(t, &browser.Options{DownloadDir: dir, Workspace: browser.WorkspaceOptions{Isolated: true}}), site)
	chrometest.Until(t, s.Page(), `document.readyState == "complete"`)
	s.js("ready")
	for selector, want := range map[string]string{"#far": picture, "#data": picture, "#blob": picture, "#svg": drawing, "#pdf": pdf} {
		path, err := s.Save(s.ctx, css(selector))
		if err != nil {
			t.Errorf("%s: %v", selector, err)
			continue
		}
		expectFile(t, path, want)
	}
	expectFile(t, filepath.Join(dir, "far.exe.png"), picture)
	for _, selector := range []string{"#none", "#page"} {
		_, err := s.Original(s.ctx, css(selector))
		s.fails(nil, err).says("no image or PDF")
	}
	s.ok(s.Navigate(s.ctx, site.URL+"/private.pdf"))
	got, err := s.Original(s.ctx, nil)
	if must(t, err); string(got.Data) != pdf || got.Name != "private.pdf" {
		t.Errorf("got %+v", got)
	}
}
