package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func TestFromTheShop(t *testing.T) {
	exampletest.Expect(t, exampletest.Run(t, fromTheShop), `{"orders":[`, `"number":1042`, `"number":1029`)
}

func TestFromARunningChrome(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{
		"/signin": `<script>document.cookie = "session=1"</script>`,
		"/api": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("session"); err != nil {
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = io.WriteString(w, "private")
		},
	})
	t.Setenv("AXDRIVE_CDP", chrometest.Shared().Address)

	var printed strings.Builder
	if err := fromYourChrome(chrometest.Context(t), site.URL+"/api", &printed); err == nil || !strings.Contains(err.Error(), "401") {
		t.Errorf("signed out, the error is %v", err)
	}
	chrometest.Shared().Open(t, site.URL+"/signin")
	chrometest.Must(t, fromYourChrome(chrometest.Context(t), site.URL+"/api", &printed))
	if printed.String() != "private" {
		t.Errorf("printed %q", &printed)
	}
}
