package redact

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

func setOf(secrets ...string) *Set {
	s := new(Set)
	s.Add(secrets...)
	return s
}

// masked spells Mask as █, to keep tables readable.
func masked(text string) string { return strings.ReplaceAll(text, "█", Mask) }

func TestString(t *testing.T) {
	for _, c := range []struct {
		secrets    []string
		text, want string
	}{
		{[]string{"hunter2"}, "xhunter2x hunter2", "x█x █"},
		{[]string{"p@ss w/ö!"}, "p%40ss+w%2f%c3%b6! p@ss%20w/%C3%B6%21", "█ █"},
		{[]string{"a/b😀ö<"}, `a\/b\ud83d\uDE00\u00f6\u003c`, "█"},
		{[]string{"a'b<c ö"}, "a&#x27;b&lt;c&nbsp;&#246;", "█"},
		{[]string{"100%25 up"}, "100%25%20up 100%2525+up", "█ █"},
		{[]string{"  two \n words "}, "two words, two\t\twords, twowords", "█, █, twowords"},
		{[]string{`back\`}, `"back\\"`, `"█"`},
		{[]string{"abcdef", "defghi"}, "abcdefghi", "█"},
		{[]string{"ababa"}, "ababababa", "█"},
		{[]string{"value", "redacted"}, "█ value", "█ █"},
		{[]string{"hunter2", "123"}, "hunter2123", "██"},
		{[]string{"123"}, "cvv=123, 1234 a123 ref_123 (123) 码123", "cvv=█, 1234 a123 ref_123 (█) 码█"},
		{[]string{"4321"}, `pin%3D4321%26 \n4321 54321`, `pin%3D█%26 \n█ 54321`},
		{[]string{"", " ", "a", "ab", "öö", "   x  "}, "a ab öö x", "a ab öö x"},
	} {
		s := setOf(c.secrets...)
		got := s.String(masked(c.text))
		if got != masked(c.want) || s.String(got) != got {
			t.Errorf("%q in %q: got %q then %q, want %q", c.secrets, c.text, got, s.String(got), c.want)
		}
	}
}

func TestEveryEncodingOfRandomSecrets(t *testing.T) {
	percent := regexp.MustCompile(`%[0-9A-F]{2}`)
	inJSON := func(s string) string { b, _ := json.Marshal(s); return string(b[1 : len(b)-1]) }
	encodings := []func(string) string{
		func(s string) string { return s },
		url.QueryEscape, url.PathEscape, html.EscapeString, inJSON,
		func(s string) string { return percent.ReplaceAllStringFunc(url.QueryEscape(s), strings.ToLower) },
		func(s string) string { return strings.Join(strings.Fields(s), " ") },
		func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		func(s string) string { q := Quote(s); return url.QueryEscape(q[1 : len(q)-1]) },
	}
	pieces := []string{"a", "n", "2", "5", "%", "%25", `\`, `\n`, "&", "&amp;", "+", " ", "\n", `"`, "'", "<", "/", "é", "😀", "]"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		secret := ""
		for len([]rune(strings.TrimSpace(secret))) < 8 {
			secret += pieces[random.IntN(len(pieces))]
		}
		secret = strings.TrimSpace(secret)
		s := setOf(secret)
		for i, encode := range encodings {
			if got := s.String("(" + encode(secret) + ")"); got != "("+Mask+")" {
				t.Fatalf("encoding %d of %q, %q, became %q", i, secret, encode(secret), got)
			}
		}
	}
}

func TestNoAllocationWithoutAMatch(t *testing.T) {
	text := `link "hunter" href="/a%20b%zz?x=1&amp;y=\u00e9+&#12x;" 1234 v="` + Mask + `"`
	for _, s := range []*Set{nil, new(Set), setOf("hunter2", "123", "value", "a%b&c")} {
		if n := testing.AllocsPerRun(10, func() { s.String(text) }); n != 0 {
			t.Errorf("with %q: %v allocations", s.Literals(), n)
		}
	}
}

func TestError(t *testing.T) {
	s := setOf("hunter2")
	err := s.Error(&fs.PathError{Op: "open", Path: "hunter2", Err: fs.ErrNotExist})
	if text := fmt.Sprintf("%v %+v %#v", err, err, err); strings.Contains(text, "hunter2") || !strings.Contains(text, Mask) {
		t.Errorf("got %s", text)
	}
	if _, ok := errors.AsType[*fs.PathError](err); !ok || !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is lost")
	}
	if s.Error(nil) != nil {
		t.Error("nil did not stay nil")
	}
}

func TestConcurrentUse(t *testing.T) {
	var s Set
	var wg sync.WaitGroup
	var want []string
	for i := range 16 {
		secret := fmt.Sprintf("secret-%02d", i)
		want = append(want, secret)
		wg.Go(func() {
			s.Add(secret, secret, "x")
			if got := s.String(secret); got != Mask {
				t.Errorf("got %q", got)
			}
		})
	}
	wg.Wait()
	if got := slices.Sorted(slices.Values(s.Literals())); !slices.Equal(got, want) {
		t.Errorf("got literals %q", got)
	}
}

func TestURL(t *testing.T) {
	s := setOf("a&b=hunter2", "password")
	for text, want := range map[string]string{
		"https://ann:p@ss@shop.test/@ann?author=a@b":         "https://█@shop.test/@ann?author=a@b",
		"wss://h/x?apiKey=1&q=mug&access%5Ftoken=a;b&pw=":    "wss://h/x?apiKey=█&q=mug&access%5Ftoken=█&pw=",
		"https://h/cb?code=1&postcode=2#id_token=3":          "https://h/cb?code=█&postcode=2#id_token=█",
		"https://h/#/in?user[pin]=1&shipping=2":              "https://h/#/in?user[pin]=█&shipping=2",
		"https://h/a;jsessionid=1":                           "https://h/a;jsessionid=█",
		"/in?next=%2Fcb%3Ftoken%3D1&back=%2Fcart%3Fitem%3D2": "/in?next=█&back=%2Fcart%3Fitem%3D2",
		"/in?next=https://h/cb?token=1&x=%zz":                "/in?next=https://h/cb?token=█&x=%zz",
		"/in?q=a&b=hunter2&password=other":                   "/in?q=█&█=█",
		"data:,a=b":                                          "data:,a=b",
	} {
		if got := s.URL(text); got != masked(want) || s.URL(got) != got {
			t.Errorf("%s: got %s then %s, want %s", text, got, s.URL(got), want)
		}
	}
}

func TestHeader(t *testing.T) {
	for _, c := range [][3]string{
		{"Authorization", "Bearer x", "█"},
		{"set-cookie", "a=b", "█"},
		{"X-API-Key", "x", "█"},
		{"X-CSRFToken", "x", "█"},
		{"Location", "/cb?token=x", "/cb?token=█"},
		{"X-Note", "is hunter2", "is █"},
		{":authority", "shop.test", "shop.test"},
		{"Content-Type", "text/html; charset=utf-8", "text/html; charset=utf-8"},
		{"Access-Control-Allow-Credentials", "true", "true"},
	} {
		if got := setOf("hunter2").Header(c[0], c[1]); got != masked(c[2]) {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestBody(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n"
	multipart := func(password string) string {
		return fmt.Sprintf(part+part+"--b--\r\n", "newPassword", password, "user", "ann")
	}
	for _, c := range [][3]string{
		{"application/json", `{"user": {"Password" : "a\"b", "cvv":123}, "code": 404, "note": "hunter2"}`, `{"user": {"Password" : "█", "cvv":"█"}, "code": 404, "note": "█"}`},
		{"application/ld+json", `{"credentials":{"a":["}"]},"token":null,"n":1}`, `{"credentials":"█","token":null,"n":1}`},
		{"application/json", `{"pass\u0077ord":"cut sho`, `{"pass\u0077ord":"█"`},
		{"application/json", `{"variables":"{\"otp\":\"1\"}","url":"/a?sig=2"}`, `{"variables":"{\"otp\":\"█\"}","url":"/a?sig=█"}`},
		{"application/json", `[{"name":"password","value":"x"},{"name":"size","value":"L"}]`, `[{"name":"password","value":"█"},{"name":"size","value":"L"}]`},
		{"text/plain;charset=UTF-8", ` {"secret":"x"}`, ` {"secret":"█"}`},
		{"application/x-www-form-urlencoded", "user=ann&passwd=a+b&n=1", "user=ann&passwd=█&n=1"},
		{"application/x-www-form-urlencoded", `{"pwd":"x"}`, `{"pwd":"█"}`},
		{"", "pwd=x&n=1", "pwd=█&n=1"},
		{"multipart/form-data; boundary=b", multipart("two\r\nlines"), multipart("█")},
		{"text/html", `<a href="x">a token = a word</a> hunter2`, `<a href="x">a token = a word</a> █`},
	} {
		s := setOf("hunter2")
		if got := s.Body(c[0], c[1]); got != masked(c[2]) || s.Body(c[0], got) != got {
			t.Errorf("%s: got %q then %q, want %q", c[1], got, s.Body(c[0], got), c[2])
		}
	}
}

func FuzzString(f *testing.F) {
	f.Add("]abc%", "[value redacted]abc%25", `\u12&#x;`)
	f.Add("123", "a", "%2")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		s := setOf(secret)
		once := s.String(before + secret + after)
		if twice := s.String(once); twice != once {
			t.Errorf("%q became %q", once, twice)
		}
		secret = strings.TrimSpace(secret)
		for rest := range strings.SplitSeq(once, Mask) {
			if len([]rune(secret)) >= minInsideAnyToken && strings.ToValidUTF8(secret, "") == secret && strings.Contains(rest, secret) {
				t.Errorf("%q is still in %q", secret, once)
			}
		}
	})
}

func FuzzBody(f *testing.F) {
	f.Add(`{"token":{"a":"\""},"b":"{\"pin\":1}"}`)
	f.Add("--b\r\nx; name=pw\r\n\r\n1\r\n--b--")
	f.Add("https://a@b/?token=1&n=%7B")
	f.Fuzz(func(t *testing.T, body string) {
		var s Set
		s.URL(body)
		s.Body("multipart/form-data; boundary=b", body)
		if got := s.Body("application/json", body); json.Valid([]byte(body)) && !json.Valid([]byte(got)) {
			t.Errorf("%q became invalid JSON: %q", body, got)
		}
	})
}
