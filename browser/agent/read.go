package agent

import (
	"context"
	"errors"
	"strings"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/browser"
)

// ReadPage is the tool read_page.
type ReadPage struct {
	Filter   a11y.Filter `json:"filter,omitempty" enum:"interactive all" about:"interactive: controls only. all: off-screen too"`
	Depth    int         `json:"depth,omitempty"`
	Ref      browser.Ref `json:"ref,omitempty" about:"Read only this subtree"`
	MaxChars int         `json:"max_chars,omitempty"`
	Offset   int         `json:"offset,omitempty"`
}

func (in ReadPage) spot() Spot { return Spot{Ref: in.Ref} }

func (in ReadPage) run(ctx context.Context, r *Request, res *Result) (err error) {
	res.Snapshot, err = r.Tab.Snapshot(ctx, &browser.SnapshotOptions{
		Filter: in.Filter, Depth: in.Depth, Ref: string(in.Ref), MaxChars: in.MaxChars, Offset: in.Offset,
	})
	if err == nil {
		res.Text = strings.TrimSuffix(res.Snapshot.String(), "\n")
	}
	return err
}

// Find is the tool find.
type Find struct {
	Query    string `json:"query,omitempty" about:"Plain words, e.g. search box"`
	Selector string `json:"selector,omitempty" about:"Or CSS"`
}

func (in Find) check() error {
	if count(strings.TrimSpace(in.Query) != "", strings.TrimSpace(in.Selector) != "") != 1 {
		return errors.New(`give either "query" or "selector"`)
	}
	return nil
}

func (in Find) run(ctx context.Context, r *Request, res *Result) (err error) {
	var matches *a11y.Matches
	if strings.TrimSpace(in.Selector) != "" {
		matches, err = r.Tab.Search(ctx, browser.Query{Selector: in.Selector})
	} else {
		matches, err = r.Tab.Find(ctx, in.Query)
	}
	if err == nil {
		res.Text = strings.TrimSuffix(matches.String(), "\n")
	}
	return err
}

// GetPageText is the tool get_page_text.
type GetPageText struct {
	Ref      browser.Ref `json:"ref,omitempty"`
	MaxChars int         `json:"max_chars,omitempty"`
	Offset   int         `json:"offset,omitempty"`
}

func (in GetPageText) spot() Spot { return Spot{Ref: in.Ref} }

func (in GetPageText) run(ctx context.Context, r *Request, res *Result) error {
	page, err := r.Tab.Text(ctx, &browser.TextOptions{Ref: string(in.Ref), MaxChars: in.MaxChars, Offset: in.Offset})
	if err != nil {
		return err
	}
	shown := *page
	shown.Text = quoteLines(page.Text)
	res.PageText, res.Text = page, shown.String()
	return nil
}
