package dom

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

//go:embed js/*.js
var scripts embed.FS

// bundle is the expression that defines every script and yields `api`.
var bundle = sync.OnceValue(func() string {
	const core = "js/core.js"
	names, _ := fs.Glob(scripts, "js/*.js") // the pattern is well-formed
	names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == core }), 0, core)
	var all strings.Builder
	for _, name := range names {
		source, _ := scripts.ReadFile(name) // it was just listed
		writeCode(&all, string(source))
	}
	return "(() => {'use strict';\n" + all.String() + "return api})()"
})

// writeCode leaves out indentation and the comments that begin a line.
func writeCode(out *strings.Builder, source string) {
	for source != "" {
		var line string
		if source = strings.TrimLeft(source, " \n"); strings.HasPrefix(source, "/**") {
			_, source, _ = strings.Cut(source, "*/")
		} else if line, source, _ = strings.Cut(source, "\n"); !strings.HasPrefix(line, "//") {
			out.WriteString(line)
			out.WriteByte('\n')
		}
	}
}
