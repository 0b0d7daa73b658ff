package claude

import (
	"slices"
	"strings"
	"unicode"

	"github.com/axdrive/axdrive/browser/agent"
)

type result struct {
	Type    string `json:"type"`
	ID      string `json:"tool_use_id"`
	Toolset string `json:"toolset_name,omitempty"`
	IsError bool   `json:"is_error,omitempty"`
	Content []any  `json:"content"`
}

func textBlock(text string) any { return map[string]string{"type": "text", "text": text} }

func blocksOf(res *agent.Result) (blocks []any) {
	if text := res.String(); text != "" {
		blocks = append(blocks, textBlock(text))
	}
	for _, image := range res.Images {
		source := map[string]any{"type": "base64", "media_type": image.MIME, "data": image.Data}
		blocks = append(blocks, map[string]any{"type": "image", "source": source})
	}
	if blocks == nil { // the API refuses empty text
		return []any{textBlock("done")}
	}
	return blocks
}

type state struct {
	Type    string   `json:"type"`
	Tabs    []tab    `json:"tabs"`
	Changes []change `json:"state_changes,omitempty"`
}

type tab struct {
	ID     string `json:"tab_id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active,omitempty"`
}

type change map[string]any

// state words the tabs after a call, those that it opened, and the news of downloads.
func (a *Adapter) state(u use, before, after []agent.Tab) state {
	s := state{Type: "browser_state", Tabs: []tab{}, Changes: a.downloads.take()}
	for _, t := range after {
		s.Tabs = append(s.Tabs, tab{t.ID, oneLine(t.Title), oneLine(t.URL), t.Current})
		opened := !slices.ContainsFunc(before, func(earlier agent.Tab) bool { return earlier.ID == t.ID })
		if u.Name == "new_tab" { // the API reads the new tab's id from here
			opened = t.Current
		}
		if opened {
			s.Changes = append(s.Changes, change{"type": "tab_opened", "tab_id": t.ID})
		}
	}
	return s
}

// oneLine bounds a page's text, which the API writes into lines of its own making
// on every call.
func oneLine(text string) string {
	const most = 500
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}
