package a11y

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// TextOptions choose a part of a page's text or HTML. Nil means its start.
type TextOptions struct {
	// Ref limits the read to an element and what is in it.
	Ref string
	// Offset is how many characters to skip: the Next of the part before.
	Offset int
	// MaxChars is the most characters to return. The default is 50,000.
	MaxChars int
}

// PageText is a part of a page's text or HTML. It marshals to JSON.
type PageText struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	Text  string `json:"text"`
	// Offset is where Text begins, and Total the length of the whole, in characters.
	Offset int `json:"offset"`
	Total  int `json:"total"`
	// Next is the offset that reads on, or 0 at the end.
	Next int `json:"next,omitempty"`
	// Unreadable is how many frames are missing from the whole.
	Unreadable int `json:"unreadable,omitempty"`
	// Unread is set if a document has more than the 8 million characters that are read.
	Unread bool `json:"unread,omitempty"`
}

// String returns the text, and a last line on how to get the rest.
func (t *PageText) String() string {
	var notes []string
	if t.Next > 0 {
		notes = append(notes, fmt.Sprintf("cut: %s more; read on with offset=%d", plural(t.Total-t.Next, "character"), t.Next))
	}
	switch {
	case t.Total == 0:
		notes = append(notes, "no text")
	case t.Offset >= t.Total:
		notes = append(notes, fmt.Sprintf("the text ends at offset %d", t.Total))
	}
	if t.Unread {
		notes = append(notes, "the page is too large to read to its end; read a part by ref")
	}
	if t.Unreadable > 0 {
		notes = append(notes, unreadableNote(t.Unreadable))
	}
	if len(notes) == 0 {
		return t.Text
	}
	return strings.TrimPrefix(strings.TrimSuffix(t.Text, "\n")+"\n("+strings.Join(notes, "; ")+")", "\n")
}

// Text returns the text that a page renders, with its frames, shadow roots and
// the values of its fields. An open modal and the main content come first.
func Text(ctx context.Context, p *cdp.Page, opts *TextOptions) (*PageText, error) {
	return readContent(ctx, p, "pageText", opts)
}

// HTML returns a page's present markup, with its frames and shadow roots in
// place. It leaves out comments, the content of scripts, styles and templates,
// and the values of secret fields and hidden inputs.
func HTML(ctx context.Context, p *cdp.Page, opts *TextOptions) (*PageText, error) {
	return readContent(ctx, p, "pageHTML", opts)
}

func readContent(ctx context.Context, p *cdp.Page, script string, opts *TextOptions) (*PageText, error) {
	var o TextOptions
	if opts != nil {
		o = *opts
	}
	if o.Offset < 0 || o.MaxChars < 0 {
		return nil, errors.New("the offset and the character limit cannot be negative")
	}
	if o.MaxChars == 0 {
		o.MaxChars = defaultMaxChars
	}
	ctx, cancel := patient(ctx)
	defer cancel()
	within, err := elementToRead(ctx, p, o.Ref)
	if err != nil {
		return nil, err
	}
	secrets, text := dom.Secrets(p), &PageText{Offset: o.Offset}
	got, err := gather(ctx, p, within, func(start dom.Element) asker[string] {
		return func(d *dom.Doc, _ frameSlot) func(context.Context) (portion[string], error) {
			root := dom.Element{Doc: d}
			if d == start.Doc {
				root = start
			}
			pending := root.Send(script)
			return func(ctx context.Context) (portion[string], error) {
				var got struct {
					portion[string]
					Title string `json:"title"`
					URL   string `json:"url"`
				}
				err := pending.Wait(ctx, &got)
				if d == start.Doc {
					text.Title, text.URL = secrets.String(got.Title), secrets.URL(got.URL)
				}
				return got.portion, err
			}
		}
	})
	if err != nil {
		return nil, err
	}
	whole := secrets.String(strings.Trim(strings.Join(got.Items, ""), "\n"))
	text.Unreadable, text.Unread, text.Total = got.unreadable, got.Cut, utf8.RuneCountInString(whole)
	text.Text = strings.Clone(pageOfText(whole[byteOffset(whole, o.Offset):], o.MaxChars))
	if end := o.Offset + utf8.RuneCountInString(text.Text); end < text.Total {
		text.Next = end
	}
	return text, nil
}

// elementToRead is [Resolve] without its refusal of an element whose text has
// changed, which is often the reason to read it. With no ref it is zero.
func elementToRead(ctx context.Context, p *cdp.Page, ref string) (dom.Element, error) {
	if ref == "" {
		return dom.Element{}, nil
	}
	if e, err := elementOf(p, ref); err == nil && e.Call(ctx, nil, "details") == nil {
		return e, nil
	}
	n, err := Resolve(ctx, p, ref, nil) // it may have an heir
	if err != nil {
		return dom.Element{}, err
	}
	return n.element, nil
}

// pageOfText returns up to limit characters, and ends after a line or word if one is near.
func pageOfText(text string, limit int) string {
	end := byteOffset(text, limit)
	if end == len(text) {
		return text
	}
	for _, boundary := range []string{"\n", "> \t"} {
		if at := strings.LastIndexAny(text[:end], boundary); at >= end*3/4 {
			return text[:at+1]
		}
	}
	return text[:end]
}

func byteOffset(text string, chars int) int {
	for at := range text {
		if chars--; chars < 0 {
			return at
		}
	}
	return len(text)
}
