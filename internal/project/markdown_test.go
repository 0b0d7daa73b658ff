package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// page is a Markdown file, split into prose and fenced Go.
type page struct {
	path   string
	prose  []string // by line, with those of fenced blocks left empty
	blocks []block
}

type block struct {
	line int // of its first line of code
	code string
}

var fence = regexp.MustCompile("^\\s*(`{3,}|~{3,})\\s*(\\w*)")

func parsePage(path, text string) page {
	p := page{path: path}
	var opened, language string
	for line := range strings.Lines(text) {
		m, prose := fence.FindStringSubmatch(line), ""
		switch {
		case opened == "" && m == nil:
			prose = strings.TrimRight(line, "\r\n")
		case opened == "":
			if opened, language = m[1], m[2]; language == "go" {
				p.blocks = append(p.blocks, block{line: len(p.prose) + 2})
			}
		case m != nil && m[2] == "" && strings.HasPrefix(m[1], opened):
			opened = ""
		case language == "go":
			p.blocks[len(p.blocks)-1].code += line
		}
		p.prose = append(p.prose, prose)
	}
	return p
}

func readPage(path string) (page, error) {
	text, err := os.ReadFile(path)
	return parsePage(path, string(text)), err
}

func pages(t *testing.T) (all []page) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		must(t, err)
		for _, path := range paths {
			p, err := readPage(path)
			must(t, err)
			all = append(all, p)
		}
	}
	if len(all) == 0 {
		t.Fatal("found no docs")
	}
	return all
}
