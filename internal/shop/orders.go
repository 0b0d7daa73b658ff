package shop

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type line struct {
	product
	Quantity int
}

func (l line) Total() cents { return l.Price * cents(l.Quantity) }

type cart []line

func (c cart) Count() (n int) {
	for _, l := range c {
		n += l.Quantity
	}
	return n
}

func (c cart) Total() (sum cents) {
	for _, l := range c {
		sum += l.Total()
	}
	return sum
}

func (c cart) String() string {
	items := make([]string, len(c))
	for i, l := range c {
		if items[i] = l.Name; l.Quantity > 1 {
			items[i] += fmt.Sprintf(" × %d", l.Quantity)
		}
	}
	return strings.Join(items, ", ")
}

type order struct {
	Number int    `json:"number"`
	Date   string `json:"date"`
	Items  string `json:"items"`
	Status string `json:"status"`
	Total  cents  `json:"total_cents"`
}

func pastOrders() []order {
	return []order{
		{1042, "2026-03-18", "Desk lamp", "Shipped", 8900},
		{1037, "2026-02-27", "Stoneware mug × 2, Gooseneck kettle", "Delivered", 10000},
		{1029, "2026-01-09", "Dotted notebook × 3", "Delivered", 3600},
	}
}

func addToCart(w http.ResponseWriter, r *http.Request, v *visitor) {
	id := r.FormValue("id")
	wanted := slices.IndexFunc(catalog, func(p product) bool { return p.ID == id })
	if wanted < 0 {
		reply(w, http.StatusNotFound, map[string]string{"error": "There is no such product."})
		return
	}
	if held := slices.IndexFunc(v.Cart, func(l line) bool { return l.ID == id }); held >= 0 {
		v.Cart[held].Quantity++
	} else {
		v.Cart = append(v.Cart, line{catalog[wanted], 1})
	}
	reply(w, http.StatusOK, map[string]any{"name": catalog[wanted].Name, "count": v.Cart.Count()})
}

func showCheckout(w http.ResponseWriter, _ *http.Request, v *visitor) {
	render(w, http.StatusOK, "checkout.html", view{Title: "Checkout", Visitor: v})
}

var cardNumber = regexp.MustCompile(`^\s*(\d[ -]?){13,19}\s*$`)

func placeOrder(w http.ResponseWriter, r *http.Request, v *visitor) {
	form := map[string]string{}
	for _, field := range []string{"name", "address", "delivery", "gift"} {
		form[field] = strings.TrimSpace(r.FormValue(field))
	}
	var problem string
	switch {
	case len(v.Cart) == 0:
		problem = "There is nothing to order."
	case form["name"] == "" || form["address"] == "":
		problem = "Give a name and an address."
	case !cardNumber.MatchString(r.FormValue("card")):
		problem = "A card number has 13 to 19 digits."
	}
	if problem != "" {
		render(w, http.StatusUnprocessableEntity, "checkout.html", view{Title: "Checkout", Visitor: v, Form: form, Problem: problem})
		return
	}
	placed := order{v.Orders[0].Number + 1, time.Now().Format(time.DateOnly), v.Cart.String(), "Packing", v.Cart.Total()}
	v.Orders, v.Cart = slices.Insert(v.Orders, 0, placed), nil
	http.Redirect(w, r, "/orders?placed="+strconv.Itoa(placed.Number), http.StatusSeeOther)
}

func showOrders(w http.ResponseWriter, r *http.Request, v *visitor) {
	page := view{Title: "Orders", Visitor: v}
	if latest := strconv.Itoa(v.Orders[0].Number); r.FormValue("placed") == latest {
		page.Notice = "Thank you. Order " + latest + " is placed."
	}
	render(w, http.StatusOK, "orders.html", page)
}

func listOrders(w http.ResponseWriter, _ *http.Request, v *visitor) {
	if !v.SignedIn {
		reply(w, http.StatusUnauthorized, map[string]string{"error": "Sign in first."})
		return
	}
	reply(w, http.StatusOK, map[string]any{"orders": v.Orders})
}
