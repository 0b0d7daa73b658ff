package cdp_test

import (
	"errors"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestAChromedpTabBecomesAPage(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<title>Ours</title><iframe src="{{other}}/far"></iframe>`, "/far": "far"})
	allocator, stop := remote.NewAllocator(chrometest.Context(t), chrometest.Shared().Address)
	defer stop()
	ctx, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	if _, err := cdp.Wrap(ctx, nil); err == nil {
		t.Error("a context without a tab was wrapped")
	}
	must(t, chromedp.Do(ctx, chromedp.Navigate(site.URL)))

	p, err := cdp.Wrap(ctx, nil)
	must(t, err)
	chrometest.Eventually(t, "the frames are known", func() bool { return outline(p) == "/ /far*" })
	must(t, p.Conn().Close())
	if title, err := chromedp.Run(ctx, chromedp.Title()); err != nil || title != "Ours" {
		t.Errorf("afterwards chromedp reads %q, %v", title, err)
	}

	p, err = cdp.Wrap(ctx, nil)
	must(t, err)
	defer p.Conn().Close()
	closeTab()
	<-p.Gone()
	if err := p.Err(); !errors.Is(err, cdp.ErrTabClosed) && !errors.Is(err, cdp.ErrDisconnected) {
		t.Error(err)
	}
}
