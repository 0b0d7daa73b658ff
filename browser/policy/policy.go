// Package policy decides what an agent may visit, fetch and upload, and what a
// person must confirm first. Its [Journal] keeps a repeated request from acting
// twice, and is the audit log.
//
// Describe the limits in a [Config], by hand, from flags or with [Load], and
// make a [Policy] of it with [New].
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Config is a policy as people write it, in flags or in a file.
type Config struct {
	// Allow lists the origins whose documents may load, such as
	// "https://shop.test" or "https://*.shop.test". With none, all may.
	Allow []string
	// AllowFetch lists the requests that may be made with the person's cookies,
	// such as "GET,POST https://shop.test/api". With none, none may.
	AllowFetch []string
	// UploadDir is the one folder from which files may be uploaded.
	UploadDir string
	// AllowJS lets the agent run its own JavaScript.
	AllowJS bool
	// Confirm lists the actions that need a person's yes: a tool's name or "*",
	// then optionally an origin, such as "click https://bank.test".
	Confirm []string
	// Ask puts the question to the person. See also [WithAsker].
	Ask Asker
}

// A Policy is a checked Config. It never changes, and is safe for concurrent
// use. A nil *Policy is the default one: any origin, and no fetch, upload or
// JavaScript.
type Policy struct {
	allow     []origin
	fetch     []fetchRule
	confirm   []confirmRule
	uploadDir string
	allowJS   bool
	ask       Asker
}

// New makes a Policy. A malformed rule is an error that names it.
func New(c Config) (*Policy, error) {
	p := &Policy{allowJS: c.AllowJS, ask: c.Ask}
	var errs [4]error
	p.allow, errs[0] = parseRules("allow", c.Allow, parseOriginRule)
	p.fetch, errs[1] = parseRules("allow-fetch", c.AllowFetch, parseFetchRule)
	p.confirm, errs[2] = parseRules("confirm", c.Confirm, parseConfirmRule)
	p.uploadDir, errs[3] = resolveUploadDir(c.UploadDir)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Policy) orDefault() *Policy { return cmp.Or(p, &defaultPolicy) }

var defaultPolicy Policy

// LimitsOrigins reports whether there is a list of allowed origins, and so
// whether document loads need intercepting.
func (p *Policy) LimitsOrigins() bool { return len(p.orDefault().allow) > 0 }

// AllowsFetch reports whether there is any fetch rule.
func (p *Policy) AllowsFetch() bool { return len(p.orDefault().fetch) > 0 }

// AllowsUpload reports whether there is an upload folder.
func (p *Policy) AllowsUpload() bool { return p.orDefault().uploadDir != "" }

// AllowsJS reports whether the agent may run its own JavaScript.
func (p *Policy) AllowsJS() bool { return p.orDefault().allowJS }

// CheckOpen returns a [*Refusal] unless an agent may ask to open the address:
// it must be about:blank, or an http or https address that CheckDocument passes.
func (p *Policy) CheckOpen(url string) error {
	if url == "about:blank" {
		return nil
	}
	if scheme, _ := splitScheme(url); defaultPorts[scheme] == 0 {
		return &Refusal{"opening " + describe(url), "only http:// and https:// addresses can be opened"}
	}
	return p.CheckDocument(url)
}

// CheckDocument returns a [*Refusal] unless a document at the address may load,
// be read or be driven, in any tab or frame.
//
// With a list of origins, about:blank, about:srcdoc and Chrome's error page
// pass, since no site serves them; a blob: address counts as the origin that
// made it; and data:, file: and all other schemes are refused.
func (p *Policy) CheckDocument(url string) error {
	if !p.LimitsOrigins() {
		return nil
	}
	switch withoutQuery(url) {
	case "", "about:blank", "about:srcdoc", "chrome-error://chromewebdata/":
		return nil
	}
	a, err := parseDocumentAddress(url)
	if err == nil && p.allows(a.origin) {
		return nil
	}
	return &Refusal{describe(url), "the allowed origins are " + list(p.allow)}
}

func (p *Policy) allows(o origin) bool {
	return len(p.allow) == 0 || slices.ContainsFunc(p.allow, func(rule origin) bool { return rule.covers(o) })
}

// CheckFetch returns a [*Refusal] unless a fetch rule covers the request and
// its origin is allowed. Call it again for each redirect. A write that passes
// must still go through [Policy.Confirm].
func (p *Policy) CheckFetch(method, url string) error {
	method = strings.ToUpper(cmp.Or(method, "GET"))
	what := "fetching " + describe(url)
	a, err := parseAddress(url)
	if err == nil {
		what = fmt.Sprintf("fetching %q", method+" "+a.origin.String()+a.path)
	}
	switch {
	case !p.AllowsFetch():
		return &Refusal{what, "there is no fetch rule"}
	case err != nil:
		return &Refusal{what, err.Error()}
	case a.userinfo:
		return &Refusal{what, "the address holds a user name or password"}
	case !p.allows(a.origin):
		return &Refusal{what, "the allowed origins are " + list(p.allow)}
	case !slices.ContainsFunc(p.fetch, func(r fetchRule) bool { return r.covers(method, a) }):
		return &Refusal{what, "the fetch rules are " + list(p.fetch)}
	}
	return nil
}

func list[T fmt.Stringer](rules []T) string {
	const shown = 10
	var texts []string
	for _, rule := range rules[:min(len(rules), shown)] {
		texts = append(texts, rule.String())
	}
	if len(rules) > shown {
		texts = append(texts, fmt.Sprintf("and %d more", len(rules)-shown))
	}
	return strings.Join(texts, ", ")
}

// ErrNotAllowed matches every [*Refusal] under errors.Is.
var ErrNotAllowed = errors.New("not allowed")

// A Refusal says that the policy, or the person asked, forbids something. It
// never shows an address's query, fragment or user information.
type Refusal struct {
	What   string // what was refused
	Reason string
}

// Error words the refusal for a model.
func (r *Refusal) Error() string {
	return r.What + " is not allowed: " + r.Reason + ". Do not try to work around this; tell the user if the task needs it"
}

// Unwrap returns [ErrNotAllowed].
func (r *Refusal) Unwrap() error { return ErrNotAllowed }
