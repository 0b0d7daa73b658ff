package shop

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type cents int

func (c cents) String() string { return fmt.Sprintf("$%d.%02d", c/100, c%100) }

type product struct {
	ID, Name, About string
	Price           cents
}

var catalog = []product{
	{"mug", "Stoneware mug", "Speckled glaze, 350 ml", 1800},
	{"kettle", "Gooseneck kettle", "A slow, steady pour", 6400},
	{"lamp", "Desk lamp", "Warm light that dims", 8900},
	{"plant", "Potted fig", "Happy in half shade", 3200},
	{"notebook", "Dotted notebook", "160 pages, lies flat", 1200},
	{"clock", "Wall clock", "Beech rim, silent hands", 4500},
	{"flask", "Travel mug", "Hot for six hours", 2600},
	{"tote", "Canvas tote", "Carries a week of shopping", 2200},
}

// matching returns the products that a request's q and sort ask for.
func matching(r *http.Request) []product {
	words := strings.Fields(strings.ToLower(r.FormValue("q")))
	found := slices.DeleteFunc(slices.Clone(catalog), func(p product) bool {
		text := strings.ToLower(p.Name + " " + p.About)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	switch r.FormValue("sort") {
	case "low":
		slices.SortFunc(found, func(a, b product) int { return cmp.Compare(a.Price, b.Price) })
	case "high":
		slices.SortFunc(found, func(a, b product) int { return cmp.Compare(b.Price, a.Price) })
	case "name":
		slices.SortFunc(found, func(a, b product) int { return cmp.Compare(a.Name, b.Name) })
	}
	return found
}

func showProducts(w http.ResponseWriter, r *http.Request, v *visitor) {
	form := map[string]string{"q": r.FormValue("q"), "sort": r.FormValue("sort")}
	render(w, http.StatusOK, "products.html", view{Title: "Products", Visitor: v, Products: matching(r), Form: form})
}

func showCards(w http.ResponseWriter, r *http.Request) {
	render(w, http.StatusOK, "cards", view{Products: matching(r)})
}
