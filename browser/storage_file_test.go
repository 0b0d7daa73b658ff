package browser

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestStateFilesAsPeopleSaveThem(t *testing.T) {
	sample, err := os.ReadFile("testdata/storage-state.json")
	if err != nil {
		t.Fatal(err)
	}
	clean := string(sample)
	want, err := parseState(strings.NewReader(clean))
	if err != nil || len(want.Cookies) != 2 || *want.Origins[0].LocalStorage[0].Value != `{"café":2}` {
		t.Fatalf("got %+v, %v", want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	loose := strings.NewReplacer("\n", "\r\n", "Strict", "strict", "http://shop.localhost:8080", "HTTP://Shop.localhost:8080/").Replace(clean)
	for _, text := range []string{"\ufeff" + clean, wide, loose} {
		if got, err := parseState(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	for text, cause := range map[string]string{
		`[]`: "not a storageState", `{"cookie": []}`: "not a storageState", "{\n\"cookies\": [s3ss10n": "line 2",
		strings.Replace(clean, "4102444800.5", "4102444800500", 1): "in seconds",
		strings.Replace(clean, `"s3ss10n"`, "7", 1):                "cookies.value",
		strings.Replace(clean, `"sid"`, "null", 1):                 "lacks a name",
		strings.Replace(clean, "é", "\xe9", 1):                     "UTF-8",
		`{"origins": [{"origin": "http://a", "indexedDB": [{}]}]}`: "IndexedDB",
	} {
		if _, err := parseState(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "s3ss10n") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAnEndlessStateFileIsRefused(t *testing.T) {
	if _, err := parseState(rand.NewChaCha8([32]byte{})); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParseState(f *testing.F) {
	sample, _ := os.ReadFile("testdata/storage-state.json")
	f.Add(sample)
	f.Add([]byte(`{"cookies":[{"name":"a","value":"","url":"https://a"}],"origins":[{"origin":"https://bücher.test:443"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		state, err := parseState(bytes.NewReader(text))
		if err != nil {
			return
		}
		written, _ := json.Marshal(state)
		if _, err := parseState(bytes.NewReader(written)); err != nil {
			t.Fatalf("%s does not load again: %v", written, err)
		}
	})
}

func FuzzFileName(f *testing.F) {
	for _, seed := range []string{"", "..", "../../.bashrc", `..\a`, "/a/b", "C:a", "nul.txt", "a\x00b", "a\u202efdp.exe", "-rf", "\xff", strings.Repeat("é", 300) + ".pdf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name := fileName(text)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\:\x00\u202e") || name[0] == '.' || len(name) > 210 || deviceName.MatchString(name) {
			t.Fatalf("%q gave %q", text, name)
		}
	})
}
