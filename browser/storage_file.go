package browser

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxStateFile = 64 << 20

// storageState is Playwright's format.
type storageState struct {
	Cookies []storedCookie `json:"cookies"`
	Origins []storedOrigin `json:"origins"`
}

type storedCookie struct {
	Name   *string `json:"name"`
	Value  *string `json:"value"`
	URL    string  `json:"url,omitempty"` // may stand for Domain and Path
	Domain string  `json:"domain"`
	Path   string  `json:"path"`
	// Expires is in seconds since 1970. It is -1, or missing, for the session.
	Expires           *float64               `json:"expires"`
	HTTPOnly          bool                   `json:"httpOnly"`
	Secure            bool                   `json:"secure"`
	SameSite          network.CookieSameSite `json:"sameSite"`
	PartitionKey      string                 `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool                  `json:"_crHasCrossSiteAncestor,omitempty"`
}

type storedOrigin struct {
	Origin       string            `json:"origin"`
	LocalStorage []storedItem      `json:"localStorage"`
	IndexedDB    []json.RawMessage `json:"indexedDB,omitempty"`
}

type storedItem struct {
	Name  *string `json:"name"`
	Value *string `json:"value"`
}

// parseState checks a whole file, so that a bad one changes nothing. Its errors quote no value.
func parseState(r io.Reader) (*storageState, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxStateFile+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxStateFile:
		return nil, errors.New("it is over the limit of 64 MiB")
	case !utf8.Valid(text):
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	var state storageState
	err = json.Unmarshal(text, &state)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return nil, fmt.Errorf("%s has the wrong type of value, on line %d", wrong.Field, 1+bytes.Count(text[:wrong.Offset], []byte("\n")))
	} else if err != nil || state.Cookies == nil && state.Origins == nil {
		return nil, errors.New(`it is not a storageState: an object with the lists "cookies" and "origins"`)
	}
	for i := range state.Cookies {
		if err := state.Cookies[i].normalise(); err != nil {
			return nil, fmt.Errorf("cookie %d (%q) %w", i+1, *cmp.Or(state.Cookies[i].Name, new("")), err)
		}
	}
	for i := range state.Origins {
		if err := state.Origins[i].normalise(); err != nil {
			return nil, fmt.Errorf("origin %d %w", i+1, err)
		}
	}
	return &state, nil
}

func (c *storedCookie) normalise() error {
	const year10000 = 253402300800
	sameSite, known := map[string]network.CookieSameSite{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}[strings.ToLower(string(c.SameSite))]
	c.SameSite, c.Domain = sameSite, strings.ToLower(strings.TrimSpace(c.Domain))
	switch {
	case c.Name == nil || c.Value == nil:
		return errors.New("lacks a name or a value")
	case c.Domain == "" && webOrigin(c.URL) == "":
		return errors.New("has neither a domain nor an http or https url")
	case !known:
		return errors.New("has a sameSite that is not Strict, Lax or None")
	case c.Expires != nil && (*c.Expires >= year10000 || *c.Expires < 0 && *c.Expires != -1):
		return errors.New("has an expires that is neither -1 nor in seconds since 1970")
	}
	if c.Domain != "" {
		c.URL, c.Path = "", cmp.Or(c.Path, "/")
	}
	if c.SameSite == "None" && !c.Secure {
		c.SameSite = "" // so other browsers write a cookie that names none; Chrome would drop it
	}
	return nil
}

func (o *storedOrigin) normalise() error {
	if o.Origin = webOrigin(strings.TrimSpace(o.Origin)); o.Origin == "" {
		return errors.New("is not an http or https origin")
	}
	if len(o.IndexedDB) > 0 {
		return fmt.Errorf("(%s) holds IndexedDB data, which cannot be loaded; save the state without it", o.Origin)
	}
	for i, item := range o.LocalStorage {
		if item.Name == nil || item.Value == nil {
			return fmt.Errorf("(%s) lacks a name or a value in item %d", o.Origin, i+1)
		}
	}
	return nil
}

// write replaces the file in one step, with one that only its owner can read.
func (s *storageState) write(path string) error {
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	if len(text) >= maxStateFile {
		return errors.New("the state is over the limit of 64 MiB; name fewer origins")
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
