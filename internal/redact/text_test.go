package redact

import (
	"net/url"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`got {"token": "abc", "n": 1}`:                         `got {"token": "█", "n": 1}`,
		`GET https://a.test/?page=2&api_key=abc failed`:        `GET https://a.test/?page=2&api_key=█ failed`,
		`sent Bearer abc123.def456 to the server`:              `sent Bearer █ to the server`,
		`user: ada, password: 'two words'`:                     `user: ada, password: █`,
		`<input value='abc' type=hidden><input value="shown">`: `<input value="█" type=hidden><input value="shown">`,
		`<meta name="csrf-token" content="ab`:                  `<meta name="csrf-token" content="█"`,
		`TokenError: expired at https://a.test/app.js:3:7`:     `TokenError: expired at https://a.test/app.js:3:7`,
		`Basic information about the Bearer instrument`:        `Basic information about the Bearer instrument`,
	} {
		want = strings.ReplaceAll(want, "█", Mask)
		got := (&Set{}).Text(text)
		if again := (&Set{}).Text(got); got != want || again != want {
			t.Errorf("%s: got %s then %s, want %s", text, got, again, want)
		}
	}
}

func TestHeadMasksASecretWhereverItIsCut(t *testing.T) {
	const secret = `zq9 "é&%` + "secret"
	var s Set
	s.Add(secret)
	for _, form := range []string{secret, url.QueryEscape(secret), strings.Trim(Quote(secret), `"`)} {
		for cut := minLength; cut <= len(form); cut++ {
			if got := s.Head(strings.ToValidUTF8("before "+form[:cut], "")); got != "before "+Mask {
				t.Errorf("%q gave %q", form[:cut], got)
			}
		}
	}
	for _, before := range []string{"a=1&", "&#"} { // what follows is no half of an escape
		if got := setOf("hunter2secret").Head(before + "hunter2"); got != before+Mask {
			t.Errorf("got %q", got)
		}
	}
	if got := s.Head("nothing here"); got != "nothing here" {
		t.Errorf("got %q", got)
	}
}

// A search to the end for each parameter would take hours here.
func TestAnAddressWithMillionsOfParameters(t *testing.T) {
	address := "/?" + strings.Repeat("=;", 2_000_000)
	if got := (&Set{}).URL(address + "token=x"); got != address+"token="+Mask {
		t.Errorf("it ends in %q", got[len(got)-30:])
	}
}

func FuzzText(f *testing.F) {
	f.Add(`<input value='a' type=hidden> Bearer abc123.def456 {"pin": 1} pw: 'x' /?key=1`)
	f.Add(`<meta name="csrf" content="`)
	f.Fuzz(func(t *testing.T, before string) {
		const secret = "zq9Xk2Vw"
		if got := setOf(secret).Text(before + secret); strings.Contains(got, secret) {
			t.Errorf("%q became %q", before+secret, got)
		}
	})
}

func FuzzHead(f *testing.F) {
	f.Add("before %C3", uint8(4))
	f.Add(`\u00 &#`, uint8(0))
	f.Fuzz(func(t *testing.T, before string, keep uint8) {
		const secret = "zq9Xk2Vw"
		start := secret[:minLength+int(keep)%(len(secret)-minLength+1)]
		if got := setOf(secret).Head(before + start); strings.HasSuffix(got, start) {
			t.Errorf("%q became %q", before+start, got)
		}
	})
}
