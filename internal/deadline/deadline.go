// Package deadline sees to it that no call waits for ever.
package deadline

import (
	"context"
	"time"
)

// Default bounds a context that has no deadline of its own. cause may be nil.
func Default(ctx context.Context, timeout time.Duration, cause error) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, timeout, cause)
}
