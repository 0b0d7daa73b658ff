package policy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const cleanFile = `{
  "allow": ["https://shop.test", "https://*.bücher.test"],
  "allow_fetch": ["GET,POST https://shop.test/api"],
  "upload_dir": ".",
  "allow_js": true,
  "confirm": ["click https://shop.test"]
}
`

func loadText(t *testing.T, dir, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(dir, "policy.json")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return Load(path)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	dir := t.TempDir()
	want := newPolicy(t, Config{
		Allow: []string{"https://shop.test", "https://*.xn--bcher-kva.test"}, AllowFetch: []string{"GET,POST https://shop.test/api"},
		UploadDir: dir, AllowJS: true, Confirm: []string{"click https://shop.test"},
	})
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanFile)
	must(t, err)
	for _, text := range []string{
		cleanFile,
		utf16,
		"\ufeff" + strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		strings.NewReplacer(`shop.test"`, `SHOP.test:443/ "`, "/api", "/api/", "GET,POST ", " get, post\u00a0", "ü", "u\u0308").Replace(cleanFile),
	} {
		c, err := loadText(t, dir, text)
		must(t, err)
		if got := newPolicy(t, c); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		``:                                    "it is empty",
		`null`:                                "one object",
		`{} {}`:                               "not valid JSON",
		"{\n\"confirm\": [\"key\",]\n}":       "line 2",
		`{"alow": ["https://a.test"]}`:        `unknown key "alow"`,
		`{"allow": []}`:                       `"allow" is empty`,
		`{"allow": null}`:                     `"allow" is empty`,
		`{"allow": "https://a.test"}`:         "list of strings",
		`{"allow": [null]}`:                   `allow rule ""`,
		`{"allow": ["a.test"]}`:               `allow rule "a.test"`,
		`{"allow_js": "no"}`:                  "true or false",
		`{"confirm": ["key"], "confirm": []}`: "twice",
		`{"upload_dir": "missing"}`:           "upload folder",
		strings.Repeat(" ", 1<<20) + "{}":     "1 MiB",
	} {
		if _, err := loadText(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "policy.json") {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzPolicyFile(f *testing.F) {
	f.Add(cleanFile)
	f.Add(`{"allow":["http://[::1]:80/"],"allow":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseFile(strings.NewReader(text))
		if err != nil {
			return
		}
		c.UploadDir = ""
		p, err := New(c)
		if err != nil {
			return
		}
		if strings.Contains(text, `"allow":[`) && !p.LimitsOrigins() {
			t.Errorf("%q lost its list of origins", text)
		}
		for _, rule := range p.fetch {
			if again, err := parseFetchRule(rule.String()); err != nil || !reflect.DeepEqual(again, rule) {
				t.Errorf("%s reads back as %s, %v", rule, again, err)
			}
		}
	})
}
