package shop_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
	"github.com/axdrive/axdrive/internal/shop"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func start(t *testing.T) string {
	address, stop := shop.Start()
	t.Cleanup(stop)
	return address
}

func TestBuyAMug(t *testing.T) {
	p := chrometest.Shared().Open(t, start(t)+"/")
	defer p.Wake()()
	step := func(action, result string) {
		t.Helper()
		chrometest.Until(t, p, `document.readyState === "complete"`)
		chrometest.Eval(t, p, "{"+action+"}")
		chrometest.Until(t, p, result)
	}
	const names = `[...document.querySelectorAll("h2")].map(h => h.textContent).join()`
	const shows = `document.body.innerText.includes(%q)`
	const submit = `const form = document.querySelector("main form"); for (const [name, value] of Object.entries(%s)) form.elements[name].value = value; form.requestSubmit()`

	step(`filters.q.value = " MUG"; filters.dispatchEvent(new Event("input"))`, names+` === "Stoneware mug,Travel mug"`)
	step(`filters.sort.value = "high"; filters.dispatchEvent(new Event("input"))`, names+` === "Travel mug,Stoneware mug"`)
	step(`results.querySelector("button").click()`, `toast.textContent === "Travel mug added to your cart" && count.textContent === "1"`)
	step(`count.click()`, `location.pathname === "/signin"`)
	step(fmt.Sprintf(submit, fmt.Sprintf(`{email: %q, password: "wrong"}`, shop.Email)), fmt.Sprintf(shows, "do not match"))
	step(fmt.Sprintf(submit, fmt.Sprintf(`{password: %q}`, shop.Password)), `location.pathname === "/checkout"`)
	step(fmt.Sprintf(submit, `{name: "A", address: "B", card: "12"}`), fmt.Sprintf(shows, "13 to 19 digits"))
	step(fmt.Sprintf(submit, `{card: "4000 0000 0000 0002"}`), fmt.Sprintf(shows, "Order 1043 is placed"))
	got := chrometest.Eval(t, p, `fetch("/api/orders").then(r => r.json()).then(({orders}) => [orders.length, orders[0].items, orders[0].total_cents].join())`)
	if got != "4,Travel mug,2600" {
		t.Errorf("the API lists %s", got)
	}
}

func TestSupportAnswerEndsWithAPicture(t *testing.T) {
	p := chrometest.Shared().Open(t, start(t)+"/support")
	chrometest.Eval(t, p, `ask.message.value = "<b>Can I return it?"; ask.requestSubmit()`)
	chrometest.Until(t, p, `log.lastChild.lastChild.naturalWidth === 360 && !log.lastChild.ariaBusy`)
	chrometest.Until(t, p, `log.innerText.includes("<b>Can I return it?") && log.innerText.includes("within 30 days")`)
}

func TestStrangersAreRefused(t *testing.T) {
	address := start(t)
	orders, err := http.Get(address + "/api/orders")
	chrometest.Must(t, err)
	defer orders.Body.Close()
	cart, err := http.PostForm(address+"/api/cart", url.Values{"id": {"piano"}})
	chrometest.Must(t, err)
	defer cart.Body.Close()
	if orders.StatusCode != http.StatusUnauthorized || cart.StatusCode != http.StatusNotFound {
		t.Errorf("orders: %s; an unknown product: %s", orders.Status, cart.Status)
	}
}
