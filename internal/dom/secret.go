package dom

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/chromedp/cdproto/target"

	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/redact"
)

const selectorCheckTimeout = 10 * time.Second

// secretSelectors are a browser's secret selectors and the documents to tell of new ones.
type secretSelectors struct {
	mu   sync.Mutex
	list []string
	docs []weak.Pointer[Doc]
}

func selectorsOf(c *cdp.Conn) *secretSelectors {
	return cdp.Local(c, func() *secretSelectors { return &secretSelectors{} })
}

// AddSecretSelectors makes secret every element that matches one of the CSS
// selectors, and all that is inside it, in every document from its next read on.
// If one is malformed, none is added.
func AddSecretSelectors(conn *cdp.Conn, selectors ...string) error {
	if len(selectors) == 0 {
		return nil
	}
	if err := checkSelectors(conn, selectors); err != nil {
		return fmt.Errorf("secret selector: %w", err)
	}
	s := selectorsOf(conn)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = append(s.list, selectors...)
	for _, ref := range s.docs {
		if d := ref.Value(); d != nil && d.Current() {
			d.Send("setSecretSelectors", s.list)
		}
	}
	return nil
}

// checkSelectors asks Chrome, which alone knows what CSS it accepts. It uses a
// hidden target, because there may be no tab of ours yet.
func checkSelectors(conn *cdp.Conn, selectors []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), selectorCheckTimeout)
	defer cancel()
	created, err := cdp.Call(ctx, conn.Session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Hidden: new(true), Background: new(true)})
	if err != nil {
		return err
	}
	defer func() {
		_ = cdp.Send(conn.Session, target.CloseTarget, target.CloseTargetParams(created)).Err(ctx)
	}()
	p, err := conn.Attach(ctx, created.TargetID)
	if err != nil {
		return err
	}
	d, err := Main(ctx, p)
	if err != nil {
		return err
	}
	return d.Call(ctx, nil, "setSecretSelectors", selectors)
}

// enrol gives a new document the selectors. Calls run in order, so they are in
// force before its first read.
func (s *secretSelectors) enrol(d *Doc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.docs = slices.DeleteFunc(s.docs, func(ref weak.Pointer[Doc]) bool { return ref.Value() == nil })
	s.docs = append(s.docs, weak.Make(d))
	if len(s.list) > 0 {
		d.Send("setSecretSelectors", s.list)
	}
}

// ShownSecrets returns those of the browser's known secrets that the document
// shows. Only these may be passed to the bundle's secretBoxes: the renderer has
// them already, and must not be handed the secrets of other sites.
func (d *Doc) ShownSecrets(ctx context.Context) ([]string, error) {
	if len(Secrets(d.Page).Literals()) == 0 {
		return nil, nil
	}
	var text string
	if err := d.Call(ctx, &text, "shownText"); err != nil {
		return nil, err
	}
	return d.SecretsIn(text), nil
}

// SecretsIn returns those of the browser's known secrets that occur in text.
func (d *Doc) SecretsIn(text string) []string {
	return slices.DeleteFunc(Secrets(d.Page).Literals(), func(literal string) bool {
		var one redact.Set
		one.Add(literal)
		return one.String(text) == text
	})
}
