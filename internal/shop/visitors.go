package shop

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// visitor is the state behind one session cookie.
type visitor struct {
	SignedIn bool
	Cart     cart
	Orders   []order
}

type visitorHandler func(http.ResponseWriter, *http.Request, *visitor)

type visitors struct {
	// Cookies ignore ports, so shops that share a browser need a name each.
	cookie string

	mu   sync.Mutex
	byID map[string]*visitor
}

func newVisitors() *visitors {
	return &visitors{cookie: "session-" + rand.Text()[:6], byID: map[string]*visitor{}}
}

// serve runs handlers one at a time, each with its request's visitor.
func (all *visitors) serve(handle visitorHandler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		all.mu.Lock()
		defer all.mu.Unlock()
		var v *visitor
		if cookie, err := r.Cookie(all.cookie); err == nil {
			v = all.byID[cookie.Value]
		}
		if v == nil {
			id := rand.Text()
			v = &visitor{Orders: pastOrders()}
			all.byID[id] = v
			http.SetCookie(w, &http.Cookie{Name: all.cookie, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		handle(w, r, v)
	})
}

func signedIn(handle visitorHandler) visitorHandler {
	return func(w http.ResponseWriter, r *http.Request, v *visitor) {
		if !v.SignedIn {
			http.Redirect(w, r, "/signin?next="+url.QueryEscape(r.URL.Path), http.StatusSeeOther)
			return
		}
		handle(w, r, v)
	}
}

func showSignIn(w http.ResponseWriter, _ *http.Request, v *visitor) {
	render(w, http.StatusOK, "signin.html", view{Title: "Sign in", Visitor: v})
}

func signIn(w http.ResponseWriter, r *http.Request, v *visitor) {
	email := strings.TrimSpace(r.FormValue("email"))
	if !strings.EqualFold(email, Email) || r.FormValue("password") != Password {
		render(w, http.StatusUnprocessableEntity, "signin.html", view{
			Title: "Sign in", Visitor: v, Form: map[string]string{"email": email}, Problem: "That email and password do not match.",
		})
		return
	}
	v.SignedIn = true
	next := r.FormValue("next")
	if next != "/checkout" && next != "/orders" {
		next = "/"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func signOut(w http.ResponseWriter, r *http.Request, v *visitor) {
	v.SignedIn, v.Cart = false, nil
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
