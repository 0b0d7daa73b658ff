package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var ruleUserinfo = regexp.MustCompile(`[^/\s]*@`)

func parseRules[T any](kind string, texts []string, parse func(string) (T, error)) ([]T, error) {
	var rules []T
	for _, text := range texts {
		rule, err := parse(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("%s rule %q: %w", kind, ruleUserinfo.ReplaceAllString(text, "...@"), err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// parsePattern parses the address in a rule. It refuses whatever matching would
// ignore, since the rule would then be wider than it looks.
func parsePattern(text string) (address, error) {
	wild := strings.Contains(text, "://*.")
	text = strings.Replace(text, "://*.", "://", 1)
	switch {
	case strings.ContainsFunc(text, unicode.IsSpace), strings.Count(text, "://") > 1:
		return address{}, errors.New("a rule holds one address, without spaces")
	case strings.Contains(text, "*"):
		return address{}, errors.New("* can only stand for the subdomains of a host, as in https://*.example.com")
	case strings.ContainsAny(text, `?#\`):
		return address{}, errors.New("a rule cannot hold a query, a fragment or a backslash")
	}
	a, err := parseAddress(text)
	switch {
	case err != nil:
		return address{}, err
	case a.userinfo:
		return address{}, errors.New("a rule cannot hold a user name or password")
	case wild && (a.origin.host[0] == '[' || endsInNumber.MatchString(a.origin.host)):
		return address{}, errors.New("an IP address has no subdomains")
	case wild:
		a.origin.host = "*." + a.origin.host
	}
	a.path = strings.TrimRight(a.path, "/")
	return a, nil
}

func parseOriginRule(text string) (origin, error) {
	a, err := parsePattern(text)
	if err == nil && a.path != "" {
		err = fmt.Errorf("an origin has no path; write %s to cover the whole site", a.origin)
	}
	return a.origin, err
}

var methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

type fetchRule struct {
	methods []string
	address address
	prefix  []string
}

func (r fetchRule) String() string {
	return strings.Join(r.methods, ",") + " " + r.address.origin.String() + r.address.path
}

func parseFetchRule(text string) (r fetchRule, err error) {
	split := strings.LastIndexFunc(text, unicode.IsSpace)
	names, pattern := text[:max(split, 0)], strings.TrimSpace(text[max(split, 0):])
	r.methods = strings.Fields(strings.ReplaceAll(strings.ToUpper(names), ",", " "))
	if len(r.methods) == 0 {
		r.methods = []string{"GET"}
	}
	for _, method := range r.methods {
		if !slices.Contains(methods, method) {
			return r, fmt.Errorf("write methods (%s) and then one address, as in \"GET,POST https://example.com/api\"", strings.Join(methods, ", "))
		}
	}
	if r.address, err = parsePattern(pattern); err != nil || r.address.path == "" {
		return r, err
	}
	r.prefix = r.address.segments()
	if len(r.prefix) != strings.Count(r.address.path, "/") || slices.ContainsFunc(r.prefix, climbs) {
		return r, errors.New(`a path prefix cannot hold "." or ".."`)
	}
	return r, nil
}

func (r fetchRule) covers(method string, a address) bool {
	named := slices.Contains(r.methods, method) || method == "HEAD" && slices.Contains(r.methods, "GET")
	if !named || !r.address.origin.covers(a.origin) {
		return false
	}
	path := a.segments()
	return len(r.prefix) == 0 ||
		len(path) >= len(r.prefix) && slices.Equal(path[:len(r.prefix)], r.prefix) && !slices.ContainsFunc(path, climbs)
}

// actions are listed so that a misspelt one is an error, not a rule that never asks.
var actions = []string{
	"navigate", "click", "form_input", "type", "key", "hover", "drag", "scroll", "dialog", "file_upload", "fetch", "javascript_exec",
}

// toolsOf gives the tools whose rules cover an action that package browser asks
// about under a name of its own. A press and a release can make a click or a drag.
var toolsOf = map[string][]string{
	"fill": {"form_input"}, "evaluate": {"javascript_exec"},
	"mouse_down": {"click", "drag"}, "mouse_up": {"click", "drag"},
}

type confirmRule struct {
	action string
	origin origin // zero for any
}

func parseConfirmRule(text string) (r confirmRule, err error) {
	r.action = text
	if split := strings.IndexFunc(text, unicode.IsSpace); split >= 0 {
		r.action = text[:split]
		r.origin, err = parseOriginRule(strings.TrimSpace(text[split:]))
	}
	r.action = strings.ToLower(r.action)
	if r.action != "*" && !slices.Contains(actions, r.action) {
		err = fmt.Errorf("the action must be * or one of %s", strings.Join(actions, ", "))
	}
	return r, err
}

func (r confirmRule) covers(req Request) bool {
	if r.action != "*" && r.action != req.Action && !slices.Contains(toolsOf[req.Action], r.action) {
		return false
	}
	// A document with no origin in its address may belong to any site.
	a, err := parseDocumentAddress(req.URL)
	return r.origin == origin{} || err != nil || r.origin.covers(a.origin)
}
