package dom_test

import (
	"errors"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/dom"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func TestDocumentsOfNestedFramesKnowTheirOwners(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/":  `<iframe src="{{other}}/a"></iframe>`,
		"/a": `<iframe srcdoc="<iframe src='{{self}}/b'></iframe>"></iframe>`,
		"/b": `deep`,
	})
	ctx, p := chrometest.Context(t), chrometest.Shared().Open(t, site.URL)
	frames := p.Frames()
	if len(frames) != 4 {
		t.Fatalf("frames = %+v, want 4", frames)
	}
	deepest, err := dom.Open(ctx, p, frames[3].ID)
	chrometest.Must(t, err)
	owners, err := deepest.Owners(ctx)
	chrometest.Must(t, err)
	if len(owners) != 3 || owners[2].Doc.Frame.ID != frames[0].ID {
		t.Fatalf("owners = %+v", owners)
	}

	chrometest.Eval(t, p, `document.querySelector("iframe").remove()`)
	if _, err := owners[2].Object(ctx); !errors.Is(err, dom.ErrElementGone) {
		t.Errorf("a removed element gives %v", err)
	}
	if _, err := owners[2].Aim(ctx, dom.AimOptions{}); !errors.Is(err, dom.ErrElementGone) {
		t.Errorf("in a script that is awaited, it gives %v", err)
	}
}

func TestADocumentDoesNotFollowItsFrame(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `one`, "/next": `two`})
	ctx, p := chrometest.Context(t), chrometest.Shared().Open(t, site.URL)
	first, err := dom.Main(ctx, p)
	chrometest.Must(t, err)
	chrometest.Eval(t, p, `location = "`+site.Other+`/next"`)
	chrometest.Until(t, p, `location.pathname === "/next"`)
	if err := first.Call(ctx, nil, "element", 1); !errors.Is(err, dom.ErrDocumentGone) {
		t.Errorf("the old document gives %v", err)
	}
	if second, err := dom.Main(ctx, p); err != nil || second == first {
		t.Errorf("the new document is %p, %v", second, err)
	}
}
