package browser

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// File is an image or a PDF as its server sent it.
type File struct {
	// Name is safe to use as the name of a file.
	Name string
	MIME string
	Data []byte
}

var errNoOriginal = errors.New("it shows no image or PDF file; a screenshot can capture what is drawn there")

// Original returns the bytes of the image or PDF that a target shows, or with nil
// that the tab itself shows, up to MaxBody. They come from the page's memory if
// they are there, and are otherwise requested again with the site's cookies.
func (t *Tab) Original(ctx context.Context, target Target) (*File, error) {
	return do(ctx, t, call{name: "save", readOnly: true, timeout: fetchTimeout}, func(ctx context.Context, step *Step) (*File, error) {
		d, address, err := t.sourceOf(ctx, target, step)
		if err != nil {
			return nil, err
		}
		f := &fetcher{tab: t, step: step, cache: "force-cache"}
		defer func() { f.stage.close() }()
		got, err := f.original(ctx, d, address)
		if err != nil {
			return nil, err
		}
		if got.Status != http.StatusOK {
			return nil, fmt.Errorf("the page no longer holds the file, and its server answered HTTP %d", got.Status)
		}
		return t.browser.fileOf(got)
	})
}

// Save writes the Original to a new file in the download folder, and returns its path.
func (t *Tab) Save(ctx context.Context, target Target) (string, error) {
	original, err := t.Original(ctx, target)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(t.browser.shelf.dir, 0o700); err != nil {
		return "", err
	}
	file, err := createUnique(t.browser.shelf.dir, original.Name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(original.Data)
	if err = cmp.Or(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func (t *Tab) sourceOf(ctx context.Context, target Target, step *Step) (d *dom.Doc, address string, err error) {
	if target == nil {
		d, err = dom.Main(ctx, t.page)
		return d, t.page.Main().URL, err
	}
	if step.Element, err = t.find(ctx, target, nil, newRetrier(ctx)); err != nil {
		return nil, "", err
	}
	element := step.Element.Element()
	if err = element.Call(ctx, &address, "sourceShownBy"); err == nil && address == "" {
		err = errNoOriginal
	}
	return element.Doc, address, err
}

type heldResource struct {
	Content string `json:"content"`
	Base64  bool   `json:"base64Encoded"`
}

var getResource = proto.Command[page.GetResourceContentParams, heldResource]{Method: page.GetResourceContent.Method}

func (f *fetcher) original(ctx context.Context, d *dom.Doc, address string) (*Response, error) {
	address, _, _ = strings.Cut(address, "#")
	found := &Response{URL: address, Status: http.StatusOK, Header: http.Header{}}
	if rest, ok := strings.CutPrefix(address, "data:"); ok {
		kind, text, _ := strings.Cut(rest, ",")
		found.URL, found.Header["Content-Type"] = "", []string{strings.TrimSuffix(kind, ";base64")}
		if plain, err := url.PathUnescape(text); err == nil {
			text = plain
		}
		var err error
		if found.Body = []byte(text); strings.HasSuffix(kind, ";base64") {
			found.Body, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
		}
		return found, err
	}
	// This also has what cannot be had again: a one-time address, or a revoked blob.
	// Chrome has decoded whatever it gives as text, so that is no original.
	held, err := cdp.Call(ctx, d.Frame.Session, getResource, page.GetResourceContentParams{FrameID: d.Frame.ID, URL: address})
	if err == nil && held.Base64 {
		if found.Body, err = base64.StdEncoding.DecodeString(held.Content); err == nil && kindOf(found) != "" {
			if len(found.Body) > MaxBody {
				return nil, ErrTooLarge
			}
			return found, nil
		}
	}
	get := FetchOptions{Method: http.MethodGet}
	switch {
	case strings.HasPrefix(address, "blob:"):
		got, err := f.sendFrom(ctx, d, address, &get)
		if _, failed := errors.AsType[*NetworkError](err); failed || errors.Is(err, errWrongPage) {
			err = errors.New("the page has let go of the file, or forbids reading it")
		}
		return got, err
	case webOrigin(address) == "":
		return nil, errNoOriginal
	}
	return f.follow(ctx, address, get)
}

// kindOf returns the media type of an image or a PDF, and "" for anything else.
func kindOf(r *Response) string {
	declared, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	for _, kind := range []string{http.DetectContentType(r.Body), declared} {
		if strings.HasPrefix(kind, "image/") || kind == "application/pdf" {
			return kind
		}
	}
	// The library's sniffer knows neither of these.
	switch start := string(r.Body[:min(len(r.Body), 1024)]); {
	case declared != "":
	case len(start) >= 12 && start[4:12] == "ftypavif":
		return "image/avif"
	case strings.Contains(start, "<svg") && !strings.Contains(strings.ToLower(start), "<html"):
		return "image/svg+xml"
	}
	return ""
}

func (b *Browser) fileOf(r *Response) (*File, error) {
	kind := kindOf(r)
	if kind == "" {
		return nil, errNoOriginal
	}
	_, disposition, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	name := disposition["filename"]
	if u, err := url.Parse(r.URL); err == nil && name == "" {
		name = strings.Trim(path.Base(u.Path), "./")
	}
	// The site does not get to choose what opens the file.
	if named, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";"); named != kind {
		extension := cmp.Or(imageExtensions[kind], "img")
		name = cmp.Or(name, "download") + "." + extension
	}
	return &File{Name: fileName(b.secrets.String(name)), MIME: kind, Data: r.Body}, nil
}

var imageExtensions = map[string]string{
	"application/pdf": "pdf", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp",
	"image/avif": "avif", "image/svg+xml": "svg", "image/bmp": "bmp", "image/x-icon": "ico",
}
