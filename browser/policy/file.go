package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

// Load reads a JSON policy file of up to 1 MiB, with the keys allow,
// allow_fetch, upload_dir, allow_js and confirm. A relative upload_dir starts at
// the file's folder. Anything that could make the policy wider than its author
// meant, such as an unknown key or a malformed rule, is an error that names it.
func Load(path string) (Config, error) {
	f, err := os.Open(path)
	if err != nil {
		return Config{}, fmt.Errorf("policy file: %w", err)
	}
	defer f.Close()
	c, err := parseFile(f)
	if err == nil {
		if c.UploadDir != "" && !filepath.IsAbs(c.UploadDir) {
			c.UploadDir = filepath.Join(filepath.Dir(path), c.UploadDir)
		}
		_, err = New(c)
	}
	if err != nil {
		return Config{}, fmt.Errorf("policy file %s: %w", path, err)
	}
	return c, nil
}

func parseFile(r io.Reader) (Config, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return Config{}, err
	}
	if len(text) > maxFileSize {
		return Config{}, errors.New("it is larger than 1 MiB")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return Config{}, errors.New("it is empty")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return Config{}, fmt.Errorf("line %d is not valid JSON, which has no comments or trailing commas: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}

	// Key by key, because json.Unmarshal lets a repeated key replace the first.
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return Config{}, errors.New(`it must hold one object, such as {"allow": ["https://example.com"]}`)
	}
	var c Config
	const rules = "a list of strings"
	fields := map[json.Token]struct {
		into any
		kind string
	}{
		"allow":       {&c.Allow, rules},
		"allow_fetch": {&c.AllowFetch, rules},
		"upload_dir":  {&c.UploadDir, "a string"},
		"allow_js":    {&c.AllowJS, "true or false"},
		"confirm":     {&c.Confirm, rules},
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		key, _ := decoder.Token() // The syntax is already checked.
		field, known := fields[key]
		switch {
		case !known:
			return Config{}, fmt.Errorf("unknown key %q; the keys are allow, allow_fetch, upload_dir, allow_js and confirm", key)
		case seen[key]:
			return Config{}, fmt.Errorf("the key %q appears twice", key)
		case decoder.Decode(field.into) != nil:
			return Config{}, fmt.Errorf("%q must be %s", key, field.kind)
		}
		seen[key] = true
	}
	if seen["allow"] && len(c.Allow) == 0 {
		return Config{}, errors.New(`"allow" is empty: list at least one origin, or leave the key out to allow them all`)
	}
	return c, nil
}
