package endpoint

import (
	"net"
	"strings"
	"testing"
)

// Whether Chrome counts as local decides where downloads go, and how files reach it.
func TestIsLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"9222": true, " :9222 ": true, "LocalHost:9222": true, "[::1]:9222": true, "ws://127.0.0.1:9222/devtools/browser": true,
		"ws://localhost@grid.test/": false, "localhost.grid.test:9222": false, "wss://grid.test/localhost": false, "": false,
	} {
		if got := IsLocal(address); got != want {
			t.Errorf("IsLocal(%q) = %v", address, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"9222", ":9222", "LocalHost:9222", "[::1]:9222", "wss://host.test/a?token=b", "http://", "0", "ws://a:b@c:1", "://"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		u, err := Parse(address)
		if err != nil {
			return
		}
		if again, err := Parse(u.Scheme + "://" + u.Host); err == nil && again.Hostname() != u.Hostname() {
			t.Errorf("%q is host %q, and then %q", address, u.Hostname(), again.Hostname())
		}
		plain := "ws://" + net.JoinHostPort(u.Hostname(), "1")
		if !strings.Contains(u.Host, "%") && IsLocal(plain) != IsLocal(address) {
			t.Errorf("of %q and %q, only one is local", address, plain)
		}
	})
}
