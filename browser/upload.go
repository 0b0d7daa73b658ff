package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// ErrNoChooser means that the page has not asked for files.
var ErrNoChooser = errors.New("no file chooser is open; give a file input, or the button that opens one")

// Upload gives files to a page, and checks that it got them. The target is a file
// input, hidden or not, its label or wrapper, or anything that opens a file chooser
// when it is clicked. With nil it answers the chooser that the page last opened.
//
// A Chrome that cannot read this machine's files is sent their bytes, up to MaxBody in all.
func (t *Tab) Upload(ctx context.Context, target Target, paths ...string) (*Outcome, error) {
	return t.upload(ctx, target, paths, openRegular)
}

// UploadByRule is Upload for paths that an agent gave. They must lie in the
// policy's upload folder, and may be relative to it.
func (t *Tab) UploadByRule(ctx context.Context, target Target, paths ...string) (*Outcome, error) {
	return t.upload(ctx, target, paths, t.browser.opts.Policy.OpenUpload)
}

func openRegular(path string) (*os.File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Look first: opening a named pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.Open(path)
}

// fileFacts is what a page knows of a file without reading it.
type fileFacts struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

type outgoing struct {
	files []*os.File
	infos []fs.FileInfo
	facts []fileFacts
	paths []string
}

func (t *Tab) upload(ctx context.Context, target Target, paths []string, open func(string) (*os.File, error)) (*Outcome, error) {
	if len(paths) == 0 {
		return nil, errors.New("no file was given")
	}
	var out outgoing
	var names []string
	for _, path := range paths {
		file, err := open(path)
		if err != nil {
			return nil, t.browser.secrets.Error(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		name := filepath.Base(file.Name())
		out.files, out.infos, out.paths = append(out.files, file), append(out.infos, info), append(out.paths, file.Name())
		out.facts, names = append(out.facts, fileFacts{name, info.Size()}), append(names, redact.Quote(name))
	}
	if err := out.checkSize(); err != nil && t.browser.kind.remote { // before a click opens the chooser
		return nil, err
	}
	return t.act(ctx, action{
		name: "file_upload", target: target, untargeted: true,
		prepare: func(ctx context.Context, u *turn) (err error) {
			if u.step.Detail = strings.Join(names, ", "); target == nil {
				u.focus, err = t.chooser.input(ctx)
			}
			return err
		},
		perform: func(ctx context.Context, u *turn) error {
			input, err := u.fileInput(ctx)
			if err != nil {
				return err
			}
			return u.give(ctx, input, &out)
		},
	})
}

// fileInput finds the input behind the target, by a click if need be.
func (u *turn) fileInput(ctx context.Context) (dom.Element, error) {
	input := u.element()
	if u.target == nil {
		return input, nil
	}
	if err := u.element().Call(ctx, &input.ID, "fileInputFor"); err != nil || input.ID != 0 {
		return input, err
	}
	chooser := &u.tab.chooser
	chooser.set(nil)
	if err := u.click(ctx, u.target, &u.step.Element, nil); err != nil {
		return input, err
	}
	for retry := newRetrier(ctx); ; {
		if input, err := chooser.input(ctx); !errors.Is(err, ErrNoChooser) {
			return input, err
		}
		if !retry.again(ctx) {
			return input, cmp.Or(context.Cause(ctx), fmt.Errorf("it was clicked, but %w", ErrNoChooser))
		}
	}
}

func (u *turn) give(ctx context.Context, input dom.Element, out *outgoing) error {
	if err := input.Call(ctx, nil, "expectFiles", len(out.paths)); err != nil {
		return err
	}
	var err error
	if !u.tab.browser.kind.remote && out.readableBy(ctx, input.Doc) {
		u.sent = true
		var object runtime.RemoteObjectID
		if object, err = input.Doc.Object(ctx, "fileInput", input.ID); err == nil {
			defer input.Doc.Release(object)
			err = out.setOn(ctx, input.Doc, object)
		}
	} else {
		var contents []map[string]any
		if contents, err = out.contents(); err == nil {
			u.sent = true
			err = input.Call(ctx, nil, "giveFiles", contents)
		}
	}
	if err != nil {
		return err
	}
	u.tab.chooser.set(nil)
	u.verify = func(ctx context.Context) error {
		var got struct {
			Told    []fileFacts `json:"told"`
			Held    []fileFacts `json:"held"`
			Emptied bool        `json:"emptied"`
			Accepts string      `json:"accepts"`
		}
		if err := input.Call(ctx, &got, "filesTaken"); err != nil {
			return err
		}
		if !slices.Equal(got.Told, out.facts) && !slices.Equal(got.Held, out.facts) {
			return fmt.Errorf("%w: the input does not hold the files", ErrRejected)
		}
		u.note("the page was given " + u.step.Detail)
		if got.Emptied {
			u.note("the page then emptied the input, so it has either used the files or turned them down")
		}
		if got.Accepts != "" {
			u.note("the input asks for " + redact.Quote(shorten(got.Accepts, 200)) + ", so the site may turn this down")
		}
		return nil
	}
	return nil
}

func (out *outgoing) setOn(ctx context.Context, d *dom.Doc, input runtime.RemoteObjectID) error {
	_, err := cdp.Call(ctx, d.Frame.Session, cdpdom.SetFileInputFiles, cdpdom.SetFileInputFilesParams{Files: out.paths, ObjectID: input})
	return err
}

// readableBy tries the paths on an input of our own. Chrome takes any path without
// complaint, also behind a tunnel or in a container, and then uploads nothing.
func (out *outgoing) readableBy(ctx context.Context, d *dom.Doc) bool {
	spare, err := d.Object(ctx, "spareFileInput")
	if err != nil {
		return false
	}
	defer d.Release(spare)
	var seen []fileFacts
	return out.setOn(ctx, d, spare) == nil && d.Call(ctx, &seen, "readableFiles", spare) == nil && slices.Equal(seen, out.facts)
}

// checkSize is for files that go over the connection.
func (out *outgoing) checkSize() error {
	var total int64
	for _, facts := range out.facts {
		total += facts.Size
	}
	if total > MaxBody {
		return fmt.Errorf("this Chrome cannot read our files, so they go over the connection, and %w", ErrTooLarge)
	}
	return nil
}

func (out *outgoing) contents() (contents []map[string]any, err error) {
	if err := out.checkSize(); err != nil {
		return nil, err
	}
	for i, file := range out.files {
		data := make([]byte, out.facts[i].Size)
		if _, err := io.ReadFull(file, data); err != nil {
			return nil, fmt.Errorf("reading %s: %w", file.Name(), err)
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(file.Name())), ";")
		contents = append(contents, map[string]any{"name": out.facts[i].Name, "type": kind, "modified": out.infos[i].ModTime().UnixMilli(), "data": data})
	}
	return contents, nil
}
