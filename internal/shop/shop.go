// Package shop is a small, make-believe web shop for the demo and the examples.
// It is embedded, loads nothing from outside, and keeps its state in memory.
package shop

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"net/http/httptest"
)

// The one account that can sign in.
const (
	Email    = "demo@shop.test"
	Password = "plum-kettle-4821"
)

//go:embed pages/*.html static/*.css static/*.js static/*.svg
var files embed.FS

var pages = template.Must(template.ParseFS(files, "pages/*.html"))

// Handler returns a new shop, with no visitors yet.
func Handler() http.Handler {
	all := newVisitors()
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.Handle("GET /{$}", all.serve(showProducts))
	mux.HandleFunc("GET /products", showCards)
	mux.Handle("GET /signin", all.serve(showSignIn))
	mux.Handle("POST /signin", all.serve(signIn))
	mux.Handle("POST /signout", all.serve(signOut))
	mux.Handle("POST /api/cart", all.serve(addToCart))
	mux.Handle("GET /checkout", all.serve(signedIn(showCheckout)))
	mux.Handle("POST /checkout", all.serve(signedIn(placeOrder)))
	mux.Handle("GET /orders", all.serve(signedIn(showOrders)))
	mux.Handle("GET /api/orders", all.serve(listOrders))
	mux.Handle("GET /support", all.serve(showSupport))
	mux.HandleFunc("POST /api/chat", answer)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// Start serves a new shop on a free loopback port until stop is called. The
// address has no trailing slash.
func Start() (url string, stop func()) {
	server := httptest.NewServer(Handler())
	return server.URL, func() { _ = server.Config.Close() } // server.Close would wait for the browser
}

// view is what a page's template sees.
type view struct {
	Title    string
	Visitor  *visitor
	Products []product
	Form     map[string]string
	Notice   string
	Problem  string
}

func render(w http.ResponseWriter, status int, name string, v view) {
	var page bytes.Buffer
	if err := pages.ExecuteTemplate(&page, name, v); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w)
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
