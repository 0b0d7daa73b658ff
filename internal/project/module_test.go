package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

const (
	module = "github.com/axdrive/axdrive"
	root   = "../.."
)

var modelSDK = regexp.MustCompile(`(?i)\S*(anthropic|openai|genai|generative-ai|langchain|ollama)\S*`)

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Export string
	Imports, Deps            []string
}

// local returns a package's path within the module, if it is ours.
func local(path string) (string, bool) { return strings.CutPrefix(path, module+"/") }

func goList(dir string, args ...string) ([]listed, error) {
	var problems bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-e", "-json=ImportPath,Name,Export,Imports,Deps"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &problems
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &problems)
	}
	var all []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

var ourPackages = sync.OnceValues(func() ([]listed, error) {
	// The test cache cannot see what go list reads, but notices the files that we stat.
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git" || d.Name() == "node_modules":
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return goList(root, "./...")
})

func packages(t *testing.T) []listed {
	t.Helper()
	all, err := ourPackages()
	must(t, err)
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
