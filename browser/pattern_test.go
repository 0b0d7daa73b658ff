package browser

import "testing"

func TestTabPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, address string
		want             bool
	}{
		{"shop.test", "https://shop.test/orders", true},
		{"Shop.Test/", "http://shop.test:8080/", true},
		{"https://shop.test/orders", "https://shop.test/orders/7?x=1", true},
		{"*.shop.test/*/edit", "https://a.b.shop.test/x/y/edit", true},
		{"*://shop.test/*", "https://shop.test/", true},
		{"about:blank", "about:blank", true},
		{"file:///app/*", "file:///app/index.html", true},
		{"shop.test", "https://shop.test.example/", false},
		{"shop.test", "https://myshop.test/", false},
		{"*.shop.test", "https://other.test/a.shop.test", false},
		{"shop.test", "https://other.test/?from=https://shop.test/", false},
		{"shop.test:80", "http://shop.test:8080/", false},
		{"http://shop.test", "https://shop.test/", false},
		{"shop.test/order", "https://shop.test/orders", false},
	} {
		re, err := tabPattern(c.pattern)
		if err != nil || re.MatchString(c.address) != c.want {
			t.Errorf("%q on %q: want %v (%v)", c.pattern, c.address, c.want, err)
		}
	}
}

func FuzzTabPattern(f *testing.F) {
	f.Add("https://*.shop.test/a(b")
	f.Fuzz(func(t *testing.T, path string) {
		address := "https://shop.test/" + path
		if re, err := tabPattern(address); err == nil && !re.MatchString(address) {
			t.Errorf("%q does not name itself", address)
		}
	})
}
