// Package launcher finds Chrome on this computer: the program, to start a
// browser that leaves nothing behind, or the address of one that is running.
package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/axdrive/axdrive/internal/deadline"
)

const (
	startLimit = time.Minute      // for a Start whose context has no deadline
	saveLimit  = 10 * time.Second // for Chrome to save a caller's profile
	exitLimit  = 5 * time.Second  // for killed processes to be gone
)

// Chrome is a browser that Start started. It is safe for concurrent use.
type Chrome struct {
	profile   string
	temporary bool
	scratch   *scratch
	pipe      *chromedp.PipeConn
	process   *os.Process
	output    *output
	exited    chan struct{}
	exit      error // set before exited closes

	closeOnce sync.Once
	closeErr  error
}

// Start starts Chrome on about:blank and returns once it answers. The context
// bounds the start only: Chrome runs until Close, or until this process ends.
func Start(ctx context.Context, o Options) (*Chrome, error) {
	ctx, release := deadline.Default(ctx, startLimit, nil)
	defer release()
	c, err := start(ctx, o)
	if err != nil {
		return nil, fmt.Errorf("starting Chrome: %w", err)
	}
	return c, nil
}

func start(ctx context.Context, o Options) (_ *Chrome, err error) {
	if err := cmp.Or(ctx.Err(), o.check()); err != nil {
		return nil, err
	}
	if o.Path == "" {
		if o.Path, err = Find(); err != nil {
			return nil, err
		}
	}
	sweep()

	c := &Chrome{temporary: o.Profile == "", exited: make(chan struct{})}
	if !c.temporary {
		if c.profile, err = claimProfile(o.Profile); err != nil {
			return nil, err
		}
	}
	if c.scratch, err = newScratch(); err != nil {
		return nil, err
	}
	if c.temporary {
		c.profile = c.scratch.profile()
	}
	if err := c.spawn(exec.Command(o.Path, o.args(c.profile)...)); err != nil {
		return nil, errors.Join(err, c.scratch.remove())
	}
	if err := c.greet(ctx); err != nil {
		if ctx.Err() != nil {
			closeErr := c.stop(0)
			return nil, errors.Join(fmt.Errorf("%s did not answer: %w%s", o.Path, ctx.Err(), c.output.cause()), closeErr)
		}
		// Chrome is on its way out; let it finish saying why.
		closeErr := c.stop(exitLimit)
		return nil, errors.Join(fmt.Errorf("%s ended without answering (%w)%s", o.Path, c.exit, c.output.cause()), closeErr)
	}
	return c, nil
}

// spawn runs cmd with the protocol on a pair of pipes. Chrome exits when they
// close, which the system does for us however this process ends.
func (c *Chrome) spawn(cmd *exec.Cmd) error {
	commandsR, commandsW, err1 := os.Pipe()
	repliesR, repliesW, err2 := os.Pipe()
	outputR, outputW, err3 := os.Pipe()
	defer closeAll(commandsR, repliesW, outputW)

	var killTree func()
	err := cmp.Or(err1, err2, err3)
	if err == nil {
		cmd.Stdout, cmd.Stderr = outputW, outputW
		if runtime.GOOS == "linux" {
			cmd.Env = append(os.Environ(), "TMPDIR="+c.scratch.tempDir())
		}
		killTree, err = startTree(cmd, commandsR, repliesW, c.scratch.lock)
	}
	if err != nil {
		closeAll(commandsW, repliesR, outputR)
		return err
	}
	c.process, c.pipe, c.output = cmd.Process, chromedp.NewPipeConn(repliesR, commandsW), collect(outputR)
	go func() {
		c.exit = cmp.Or(cmd.Wait(), errors.New("exit status 0"))
		killTree()
		close(c.exited)
	}()
	return nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// greet waits for Chrome's answer to a first command.
func (c *Chrome) greet(ctx context.Context) error {
	answered := make(chan error, 1)
	go func() {
		err := c.pipe.Write(ctx, &cdproto.Message{ID: 1, Method: "Browser.getVersion"})
		for reply := new(cdproto.Message); err == nil && reply.ID != 1; {
			err = c.pipe.Read(ctx, reply)
		}
		answered <- err
	}()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Transport returns the one connection to Chrome. Closing it makes Chrome
// exit; Close must still be called to clean up.
func (c *Chrome) Transport() chromedp.Transport { return c.pipe }

// Profile returns the absolute path of Chrome's profile folder.
func (c *Chrome) Profile() string { return c.profile }

// Close ends Chrome and every process it started, and removes a temporary
// profile. With a caller's profile, Chrome first gets 10 s to save it. Later
// calls return the first one's result.
func (c *Chrome) Close() error {
	c.closeOnce.Do(func() {
		if c.temporary {
			c.closeErr = c.stop(0)
		} else {
			c.closeErr = c.stop(saveLimit)
		}
	})
	return c.closeErr
}

// stop gives Chrome the grace period to exit by itself, then kills it.
func (c *Chrome) stop(grace time.Duration) error {
	_ = c.pipe.Close()
	if !closedWithin(c.exited, grace) {
		_ = c.process.Kill()
		<-c.exited
	}
	// Every process of the tree holds the output pipe, so its end means that
	// none is left to write to the profile.
	c.output.finish(exitLimit)
	return c.scratch.remove()
}

func closedWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
