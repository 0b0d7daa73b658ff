package input

import (
	"context"

	"github.com/axdrive/axdrive/cdp"
)

// sent is the replies to events that were pipelined.
type sent []cdp.Reply[cdp.None]

func (s sent) wait(ctx context.Context) error {
	for _, reply := range s {
		if err := reply.Err(ctx); err != nil {
			return err
		}
	}
	return nil
}
