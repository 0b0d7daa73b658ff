package project

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A fragment may use these packages and our public ones without importing them.
var usualImports = []string{
	"bytes", "context", "encoding/json", "errors", "fmt", "image", "io", "log", "log/slog", "net/http", "os", "slices", "strings", "sync", "time",
	"github.com/chromedp/chromedp", "github.com/chromedp/chromedp/device",
}

// It may use these too. They come from the one module that has the model SDKs.
var sdkImports = map[string]string{
	"anthropic": "github.com/anthropics/anthropic-sdk-go/v2",
	"param":     "github.com/openai/openai-go/v3/packages/param",
	"responses": "github.com/openai/openai-go/v3/responses",
}

// A fragment may use these variables without declaring them.
const usualVariables = `
var (
	ctx       context.Context
	err       error
	b         *browser.Browser
	workspace *browser.Workspace
	tab       *browser.Tab
	page      *cdp.Page
	tools     *agent.Toolset
	file      *os.File
	body      []byte
	img       *screenshot.Image
	point     screenshot.Point
	x, y      float64
)`

// checker type-checks code against the compiler's export data, so no block needs a build of its own.
type checker struct {
	files    *token.FileSet
	importer types.Importer
	imports  map[string]string // by name
}

var sharedChecker = sync.OnceValues(func() (*checker, error) {
	ours, err := ourPackages()
	if err != nil {
		return nil, err
	}
	c := &checker{files: token.NewFileSet(), imports: map[string]string{}}
	for _, usual := range usualImports {
		c.imports[path.Base(usual)] = usual
	}
	for _, p := range ours {
		if p.Name != "main" && !strings.Contains(p.ImportPath, "/internal/") {
			c.imports[p.Name] = p.ImportPath
		}
	}
	exports := map[string]string{}
	load := func(dir string, paths ...string) error {
		built, err := goList(dir, slices.Concat(exportFlags(), paths)...)
		for _, p := range built {
			exports[p.ImportPath] = p.Export
		}
		return err
	}
	c.importer = importer.ForCompiler(c.files, "gc", func(path string) (io.ReadCloser, error) {
		if strings.HasPrefix(path, module) && strings.Contains(path, "/internal/") {
			return nil, errors.New("a reader cannot import it")
		}
		if _, known := exports[path]; !known {
			dir := root
			if modelSDK.MatchString(path) && !strings.HasPrefix(path, module) {
				dir = root + "/examples/chat"
			}
			if err := load(dir, path); err != nil {
				return nil, err
			}
		}
		if exports[path] == "" {
			return nil, errors.New("it is not among the module's packages, or does not build")
		}
		return os.Open(exports[path])
	})
	err = load(root, slices.Collect(maps.Values(c.imports))...)
	maps.Copy(c.imports, sdkImports)
	return c, err
})

// exportFlags ask for packages as this test was built, so that the build cache has them.
func exportFlags() []string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{"-export", "-race"}
	}
	return []string{"-export"}
}

var (
	packageClause = regexp.MustCompile(`(?m)^\s*package \w+`)
	leadingImport = regexp.MustCompile(`^\s*(import\s*(\([^)]*\)|.*)\s*)*`)
	// A fragment need not use what it declares, and may return from any kind of function.
	forgiven = regexp.MustCompile(`and not used|^not enough return values|^missing return`)
)

// check returns what is wrong with a block: a whole file, declarations or statements.
func (c *checker) check(name string, b block) (problems []error) {
	whole := packageClause.MatchString(b.code)
	var file *ast.File
	var err error
	if whole {
		file, err = c.parse(lineDirective(name, b.line) + b.code)
	} else {
		file, err = c.parseFragment(name, b)
	}
	if err != nil {
		return []error{err}
	}
	config := types.Config{Importer: c.importer, Error: func(err error) {
		if e, _ := errors.AsType[types.Error](err); whole || !forgiven.MatchString(e.Msg) {
			problems = append(problems, err)
		}
	}}
	_, _ = config.Check("doc", c.files, []*ast.File{file}, nil) // Error has them all
	return problems
}

func lineDirective(name string, line int) string { return fmt.Sprintf("\n//line %s:%d\n", name, line) }

func (c *checker) parseFragment(name string, b block) (*ast.File, error) {
	own := leadingImport.FindString(b.code)
	var head strings.Builder
	head.WriteString("package doc\n")
	for short, path := range c.imports {
		imported := strings.Contains(own, path+`"`) || strings.Contains(own, "/"+short+`"`) || strings.Contains(own, short+` "`)
		if !imported && strings.Contains(usualVariables+b.code, short+".") {
			fmt.Fprintf(&head, "import %q\n", path)
		}
	}
	head.WriteString(lineDirective(name, b.line) + own)
	body := lineDirective(name, b.line+strings.Count(own, "\n")) + b.code[len(own):]

	// Statements go in a function, where they may declare the usual variables anew.
	file, err := c.parse(head.String() + usualVariables + "\nfunc _() error {" + body + "}")
	if err != nil {
		if declarations, err := c.parse(head.String() + usualVariables + body); err == nil {
			return declarations, nil
		}
	}
	return file, err
}

func (c *checker) parse(source string) (*ast.File, error) {
	return parser.ParseFile(c.files, "", source, parser.SkipObjectResolution)
}

func TestCodeInTheDocsCompiles(t *testing.T) {
	c, err := sharedChecker()
	must(t, err)
	checked := 0
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			checked++
			for _, problem := range c.check(p.path, b) {
				t.Error(problem)
			}
		}
	}
	if checked == 0 {
		t.Error("found no Go in the docs")
	}
}

func TestWrongCodeIsFound(t *testing.T) {
	c, err := sharedChecker()
	must(t, err)
	for code, want := range map[string]string{
		`out, err := tab.Click(ctx, browser.Ref("ref_7"), nil)`:     "",
		"func f(next agent.Handler) agent.Handler { return next }":  "",
		"import \"net/url\"\n\nu, err := url.Parse(tab.URL())":      "",
		"package main\nimport \"fmt\"\nfunc main() { fmt.Print() }": "",

		"// first\ntab.Clack(ctx)":                     "page.md:5: tab.Clack undefined",
		`tab.Click(ctx, "ref_7", nil)`:                 "does not implement",
		"tab.Close(ctx":                                "missing ','",
		"package main\nfunc main() { tab.URL() }":      "undefined: tab",
		"package main\nfunc main() { n := 1 }":         "not used",
		`import "` + module + `/internal/shop"` + "\n": "cannot import",
	} {
		got := c.check("page.md", parsePage("page.md", "Text\n\n```go\n"+code+"\n```\n").blocks[0])
		if (want == "") != (len(got) == 0) || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%s\ngot %v, want %q", code, got, want)
		}
	}
}
