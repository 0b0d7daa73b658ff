package project

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeSpan = regexp.MustCompile("`[^`]*`")
	// An inline link or image, a link's definition, or an HTML attribute.
	link       = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)|^\[[^\]^]+\]:\s+(\S+)|<\w[^>]*\b(?:src|href)="([^"]+)"`)
	heading    = regexp.MustCompile(`^#{1,6}\s+(.*)`)
	notInASlug = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives a page's headings.
func (p page) anchors() (names []string) {
	seen := map[string]int{}
	for _, line := range p.prose {
		if m := heading.FindStringSubmatch(line); m != nil {
			name := strings.ReplaceAll(strings.ToLower(notInASlug.ReplaceAllString(strings.TrimSpace(m[1]), "")), " ", "-")
			if seen[name]++; seen[name] > 1 {
				name = fmt.Sprintf("%s-%d", name, seen[name]-1)
			}
			names = append(names, name)
		}
	}
	return names
}

func (p page) follow(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return err
	}
	target := p
	if u.Path != "" {
		path := filepath.Join(filepath.Dir(p.path), u.Path)
		if _, err := os.Stat(path); err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		if target, err = readPage(path); err != nil {
			return err
		}
	}
	if u.Fragment != "" && !slices.Contains(target.anchors(), u.Fragment) {
		return fmt.Errorf("no such heading among %v", target.anchors())
	}
	return nil
}

func (p page) brokenLinks() (problems []string) {
	for i, line := range p.prose {
		for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
			address := strings.Join(m[1:], "")
			if err := p.follow(address); err != nil {
				problems = append(problems, fmt.Sprintf("%s:%d: %s: %v", p.path, i+1, address, err))
			}
		}
	}
	return problems
}

func TestLinksInTheDocsResolve(t *testing.T) {
	for _, p := range pages(t) {
		for _, problem := range p.brokenLinks() {
			t.Error(problem)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	for text, broken := range map[string]bool{
		"[a](doc.go) [b](https://shop.test/x) `[c](none)`": false,
		"# `Tab`, again\n# Tab again\n[a](#tab-again-1)":   false,
		"[a](../../docs/architecture.md#packages)":         false,
		"[a](../../docs/architecture.md#none)":             true,
		"```sh\n# comment\n```\n[a](#comment)":             true,
		"![a](none.gif)":                                   true,
		"[a]: none.md":                                     true,
		`<img src="none.gif">`:                             true,
	} {
		if problems := parsePage("page.md", text).brokenLinks(); (len(problems) > 0) != broken {
			t.Errorf("%q: broken is not %t: %v", text, broken, problems)
		}
	}
}
