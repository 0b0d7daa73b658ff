package dom

import (
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed js/*.js
var scripts embed.FS

// commentary matches indentation and the comments that begin a line.
var commentary = regexp.MustCompile(`(?m)^[ \t]*(?://.*\n|/\*\*(?s:.*?)\*/\n?)?`)

// bundle is the expression that defines every script and yields `api`.
var bundle = sync.OnceValue(func() string {
	const core = "js/core.js"
	names, _ := fs.Glob(scripts, "js/*.js") // the pattern is well-formed
	names = slices.Insert(slices.DeleteFunc(names, func(name string) bool { return name == core }), 0, core)
	var all strings.Builder
	for _, name := range names {
		source, _ := scripts.ReadFile(name) // it was just listed
		all.Write(source)
	}
	return "(() => {'use strict';\n" + commentary.ReplaceAllString(all.String(), "") + "return api})()"
})
