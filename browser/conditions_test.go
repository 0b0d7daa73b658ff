package browser_test

import (
	"context"
	"testing"
	"time"

	"github.com/axdrive/axdrive/browser"
)

func TestAPauseThatCannotEndIsRefused(t *testing.T) {
	s := show(t, "")
	ctx, cancel := context.WithCancel(context.WithoutCancel(s.ctx)) // it has no deadline
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	s.fails(s.Wait(ctx, browser.Elapsed(2*time.Hour))).says("an hour", "deadline")
}
