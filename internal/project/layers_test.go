package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers go from the bottom up. A package may import only from layers below its own.
var layers = [][]string{
	{"internal/deadline", "internal/endpoint"},
	{"cdp", "browser/policy", "internal/redact", "internal/launcher"},
	{"internal/dom"},
	{"a11y", "input", "screenshot", "waiting"},
	{"browser"},
	{"browser/agent", "browser/overlay", "browser/record"},
	{"browser/agent/claude", "browser/agent/mcp", "browser/agent/openai"},
	{"cmd/axdrive"},
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
}

func mayImport(from, to string) bool {
	switch {
	case from == "browser/policy":
		return false
	case to == "browser/policy" && layerOf(from) < layerOf("browser"):
		return false
	case to == "browser/overlay" || to == "browser/record":
		return from == "cmd/axdrive"
	}
	return layerOf(to) >= 0 && layerOf(to) < layerOf(from)
}

func TestImportsPointDown(t *testing.T) {
	unseen := slices.Concat(layers...)
	for _, p := range packages(t) {
		from, _ := local(p.ImportPath)
		unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == from })
		if layerOf(from) < 0 {
			// Examples and test aids have no layer, so no part of the product may import them.
			if !strings.HasPrefix(from, "examples/") && !strings.HasPrefix(from, "internal/") {
				t.Errorf("%s has no layer: give it one here and in docs/architecture.md", from)
			}
			continue
		}
		for _, path := range p.Imports {
			if to, ours := local(path); ours && !mayImport(from, to) {
				t.Errorf("%s imports %s, which is not below it", from, to)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("there are no such packages as %v", unseen)
	}
}

func TestWrongImportsAreRefused(t *testing.T) {
	for _, wrong := range [][2]string{
		{"cdp", "browser"},
		{"a11y", "input"},
		{"waiting", "browser/policy"},
		{"browser/policy", "internal/redact"},
		{"browser", "internal/shop"},
		{"browser/agent/mcp", "browser/overlay"},
	} {
		if mayImport(wrong[0], wrong[1]) {
			t.Errorf("%s may import %s", wrong[0], wrong[1])
		}
	}
}

func TestOnlyTheServerDependsOnTheMCPSDK(t *testing.T) {
	for _, p := range packages(t) {
		name, _ := local(p.ImportPath)
		has := slices.ContainsFunc(p.Deps, func(path string) bool { return strings.Contains(path, "modelcontextprotocol") })
		if want := name == "browser/agent/mcp" || name == "cmd/axdrive"; layerOf(name) >= 0 && has != want {
			t.Errorf("%s depends on the MCP SDK: %t, want %t", name, has, want)
		}
	}
}

func TestTheModuleNamesNoModelSDK(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	must(t, err)
	if sdk := modelSDK.Find(text); sdk != nil {
		t.Errorf("go.mod names %s; model SDKs belong in examples/chat", sdk)
	}
}
