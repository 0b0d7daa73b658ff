package browser

import (
	"net"
	"strings"
	"testing"
)

// Whether Chrome counts as local decides where downloads go, and how files reach it.
func FuzzEndpoint(f *testing.F) {
	for _, seed := range []string{"9222", ":9222", "LocalHost:9222", "[::1]:9222", "ws://localhost@grid.test/", "wss://grid.test/a?token=b", "://"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		u := endpointOf(address)
		if u.Scheme == "" || u.Hostname() == "" || strings.Contains(u.Host, "%") {
			return
		}
		if plain := "ws://" + net.JoinHostPort(u.Hostname(), "1"); isLocal(plain) != isLocal(address) {
			t.Errorf("of %q and %q, only one is local", address, plain)
		}
	})
}
