package main

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/overlay"
	"github.com/axdrive/axdrive/browser/policy"
)

// A session is the tools of one command, and what must be closed after them.
// It reaches for Chrome only when a tool is called.
type session struct {
	cmd     *cli.Command
	opts    browser.LaunchOptions
	tools   *agent.Toolset
	journal *policy.Journal

	mu      sync.Mutex
	browser *browser.Browser
	// endings run while the browser and its tabs are still there.
	endings []func(context.Context) error
}

// withSession runs work with the tools that a command's flags describe.
func withSession(ctx context.Context, cmd *cli.Command, keepTabs bool, work func(*session) error) (err error) {
	s := &session{cmd: cmd}
	if s.opts, err = browserOptions(cmd); err != nil {
		return exitError{exitUsage, err}
	}
	if file := cmd.String("journal"); file != "" {
		if s.journal, err = policy.OpenJournal(file); err != nil {
			return exitError{exitUsage, err}
		}
	}
	s.tools = agent.NewLazy(s.opts.Policy, s.connect, &agent.Options{
		Grant: cmd.StringSlice("tab"), AllTabs: cmd.Bool("all-tabs"), Journal: s.journal,
	})
	err = work(s)
	return errors.Join(err, s.close(context.WithoutCancel(ctx), keepTabs), s.journal.Close())
}

func (s *session) connect(ctx context.Context) (b *browser.Browser, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cmd.Bool("launch") {
		b, err = browser.Launch(ctx, &s.opts)
	} else {
		b, err = browser.Connect(ctx, s.cmd.String("cdp"), &s.opts.Options)
	}
	if err != nil {
		return nil, exitError{exitNoBrowser, err}
	}
	if file := s.cmd.String("state"); file != "" {
		if err := b.LoadStorage(ctx, file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, exitError{exitUsage, errors.Join(err, b.Close())}
		}
		s.endings = append(s.endings, func(ctx context.Context) error { return b.SaveStorage(ctx, file, nil) })
	}
	s.browser = b
	if s.cmd.Bool("overlay") {
		shown := overlay.Start(b, nil)
		s.endings = append(s.endings, func(context.Context) error { shown.Close(); return nil })
	}
	if file := s.cmd.String("record"); file != "" {
		s.endings = append(s.endings, startRecording(b, file))
	}
	return b, nil
}

func (s *session) close(ctx context.Context, keepTabs bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browser == nil {
		return nil
	}
	for _, end := range slices.Backward(s.endings) {
		err = errors.Join(err, end(ctx))
	}
	if !keepTabs && !s.cmd.Bool("launch") && !s.browser.Stopped() {
		// Of a lost connection the command has told already.
		if failed := s.tools.CloseOwnTabs(ctx); !errors.Is(failed, browser.ErrDisconnected) {
			err = errors.Join(err, failed)
		}
	}
	return errors.Join(err, s.browser.Close())
}
