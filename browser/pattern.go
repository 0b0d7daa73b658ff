package browser

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// FindTabs lists the tabs that a pattern names: a tab's id, "active" for the tab
// in front of each window, or an address in which * stands for any text.
//
// An address pattern starts at the scheme, or at the host if it has no scheme. It
// may stop at the end of the host, the port or a path segment: "shop.test/orders"
// names https://shop.test/orders/7, and "shop.test" does not name shop.test.example.
func (b *Browser) FindTabs(ctx context.Context, pattern string) ([]TabInfo, error) {
	if pattern = strings.TrimSpace(pattern); pattern == "" {
		return nil, errors.New(`name a tab by its id, by an address pattern, or as "active"`)
	}
	address, err := tabPattern(pattern)
	if err != nil {
		return nil, err
	}
	all, err := b.Tabs(ctx)
	return slices.DeleteFunc(all, func(info TabInfo) bool {
		if strings.EqualFold(pattern, "active") {
			return !info.Active
		}
		return !strings.EqualFold(pattern, info.ID) && !address.MatchString(info.URL)
	}), err
}

func tabPattern(pattern string) (*regexp.Regexp, error) {
	glob := func(text, wild string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, wild) }
	start := `^(?:[a-z-]+://)?`
	if scheme, rest, ok := strings.Cut(pattern, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		start, pattern = `^`+glob(scheme, `[a-z-]*`)+`://`, rest
	}
	// A star in the host stays there, so that another site's path cannot pass for it.
	host, path, _ := strings.Cut(pattern, "/")
	expression := `(?i)` + start + glob(host, `[^/?#]*`) + `(?::\d+)?`
	if path = strings.TrimSuffix(path, "/"); path != "" {
		expression += `/` + glob(path, `.*`)
	}
	compiled, err := regexp.Compile(expression + `(?:$|[/?#&])`)
	if err != nil {
		return nil, errors.New("the tab pattern is too long, or is not UTF-8 text")
	}
	return compiled, nil
}
