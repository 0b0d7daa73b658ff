package cdp

import "testing"

func FuzzParseAddress(f *testing.F) {
	for _, seed := range []string{"9222", "localhost:9222", "[::1]:9222", "wss://host.test/a?token=b", "http://", "0", "ws://a:b@c:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		u, err := parseAddress(address)
		if err != nil {
			return
		}
		if again, err := parseAddress(u.Scheme + "://" + u.Host); err == nil && again.Hostname() != u.Hostname() {
			t.Errorf("%q is host %q, and then %q", address, u.Hostname(), again.Hostname())
		}
	})
}
