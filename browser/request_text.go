package browser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/axdrive/axdrive/internal/redact"
)

// String words the request on one line, and any headers and bodies on a line each.
func (r Request) String() string {
	var out strings.Builder
	if r.ID != 0 {
		fmt.Fprintf(&out, "#%d ", r.ID)
	}
	fmt.Fprintf(&out, "%s %s", r.Method, redact.Quote(r.URL))
	if r.Status != 0 {
		fmt.Fprintf(&out, " %d", r.Status)
	} else if r.Error == "" {
		out.WriteString(" pending")
	}
	for _, word := range []string{r.MIME, r.Error} {
		if word != "" {
			out.WriteString(" " + word)
		}
	}
	part := func(sign string, header map[string]string, body string) {
		for _, name := range slices.Sorted(maps.Keys(header)) {
			fmt.Fprintf(&out, "\n  %s %s: %s", sign, name, redact.Quote(header[name]))
		}
		if body != "" {
			fmt.Fprintf(&out, "\n  %s body %s", sign, redact.Quote(body))
		}
	}
	part(">", r.RequestHeader, r.RequestBody)
	part("<", r.ResponseHeader, r.ResponseBody)
	if r.Note != "" {
		fmt.Fprintf(&out, "\n  (%s)", r.Note)
	}
	return out.String()
}

// showRequest redacts a request, and cuts its bodies at most bytes.
func (b *Browser) showRequest(r Request, most int, said ...*utterance) Request {
	if slices.ContainsFunc(said, func(u *utterance) bool { return u != nil && u.suspect.Load() }) {
		if address, _, cut := strings.Cut(r.URL, "?"); cut {
			r.URL = address + "?" + withheld
		}
		if len(r.RequestHeader)+len(r.RequestBody)+len(r.ResponseBody) > 0 {
			r.RequestHeader, r.RequestBody, r.ResponseHeader, r.ResponseBody, r.Note = nil, "", nil, "", withheld
		}
	}
	r.URL, r.MIME = shorten(b.secrets.URL(b.unclip(r.URL)), shownAddress), b.secrets.String(r.MIME)
	r.RequestBody = b.showBody(r.RequestHeader["content-type"], r.RequestBody, most)
	r.ResponseBody = b.showBody(cmp.Or(r.ResponseHeader["content-type"], r.MIME), r.ResponseBody, most)
	if len(r.ResponseBody) > most && r.Note == "" {
		r.Note = fmt.Sprintf("the body is cut at %d bytes", most)
	}
	r.RequestHeader, r.ResponseHeader = b.showHeader(r.RequestHeader), b.showHeader(r.ResponseHeader)
	return r
}

func (b *Browser) showBody(contentType, body string, most int) string {
	if !utf8.ValidString(body) || strings.Contains(body, "\x00") {
		return binaryBody
	}
	return shorten(b.secrets.Body(contentType, b.unclip(body)), most)
}

func (b *Browser) showHeader(header map[string]string) map[string]string {
	if len(header) == 0 {
		return nil
	}
	shown := make(map[string]string, len(header))
	for name, value := range header {
		shown[b.secrets.String(name)] = shorten(b.secrets.Header(name, value), shownAddress)
	}
	return shown
}

// clipBody is clip for bytes that may not be text.
func clipBody(body []byte, most int) string {
	most += keptBeyondShown
	if len(body) <= most {
		return string(body)
	}
	for back := 0; back < utf8.UTFMax && !utf8.RuneStart(body[most]); back++ {
		most--
	}
	return string(body[:most]) + "…"
}
