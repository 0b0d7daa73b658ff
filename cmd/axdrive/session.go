package main

import (
	"context"
	"errors"
	"sync"

	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/launcher"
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

func (s *session) connect(ctx context.Context) (*browser.Browser, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := s.reach(ctx)
	if err != nil {
		return nil, exitError{exitNoBrowser, err}
	}
	s.browser = b
	return b, nil
}

func (s *session) reach(ctx context.Context) (_ *browser.Browser, err error) {
	if s.cmd.Bool("launch") {
		return browser.Launch(ctx, &s.opts)
	}
	address := s.cmd.String("cdp")
	if s.opts.Profile != "" {
		if address, err = launcher.Running(s.opts.Profile); err != nil {
			return nil, err
		}
	}
	return browser.Connect(ctx, address, &s.opts.Options)
}

func (s *session) close(ctx context.Context, keepTabs bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browser == nil {
		return nil
	}
	if !keepTabs && !s.cmd.Bool("launch") && !s.browser.Stopped() {
		if err = s.tools.CloseOwnTabs(ctx); errors.Is(err, browser.ErrDisconnected) {
			err = nil // the command has said so already
		}
	}
	return errors.Join(err, s.browser.Close())
}
