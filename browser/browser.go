package browser

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync"

	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/launcher"
	"github.com/axdrive/axdrive/internal/redact"
	"github.com/axdrive/axdrive/screenshot"
)

// Options configure a Browser. A nil *Options means the defaults.
type Options struct {
	// Header is sent when dialing, for hosted browsers that want a token.
	Header http.Header
	// Logger gets each call at info level, and the protocol's traffic by name
	// at debug level. By default nothing is logged.
	Logger *slog.Logger
	// Policy limits what tabs may load and do. By default any origin may load.
	Policy *policy.Policy
	// Secrets are scrubbed from every output, as is what is typed into secret fields.
	Secrets []string
	// SecretSelectors are CSS selectors of more elements to treat as secret.
	SecretSelectors []string
	// Budget sizes screenshots. The zero value is screenshot.Default.
	Budget screenshot.Budget
}

// LaunchOptions configure a new Chrome. A nil *LaunchOptions means a headless
// 1280x900 window on a temporary profile.
type LaunchOptions struct {
	Options
	Path          string // the program; by default AXDRIVE_CHROME, or the first one found
	Headful       bool
	Proxy         string // such as "http://host:3128" or "socks5://host:1080"
	Profile       string // a folder that is kept
	Width, Height int
	Flags         []string
}

// Browser is a connection to one Chrome.
type Browser struct {
	conn    *cdp.Conn
	opts    Options
	log     *slog.Logger
	secrets *redact.Set
	// leave ends what we started: a process, or a remote session.
	leave func() error
	kind  kind

	tabs      tabs
	brake     brake
	observers observers

	closeOnce sync.Once
	closeErr  error
}

// kind says whose Chrome it is, and where.
type kind struct {
	own    bool // started by Launch
	remote bool
}

// launched reports whether Launch started this Chrome.
func (b *Browser) launched() bool { return b.kind.own }

// isRemote reports whether Chrome is known to run on another machine, with other
// files. A tunnel hides that, unless Options.Remote says so.
func (b *Browser) isRemote() bool { return b.kind.remote }

// Connect attaches to a running Chrome, and changes nothing in it. The address
// is a port, host:port, or an http, https, ws or wss address. If it is empty,
// AXDRIVE_CDP is used, or else the person's own running Chrome.
func Connect(ctx context.Context, address string, opts *Options) (*Browser, error) {
	o := *cmp.Or(opts, &Options{})
	address = cmp.Or(address, os.Getenv("AXDRIVE_CDP"))
	if address == "" {
		var err error
		if address, err = launcher.Running(""); err != nil {
			return nil, err
		}
	}
	conn, err := cdp.Dial(ctx, address, &cdp.Options{Header: o.Header, Logger: o.Logger})
	if err != nil {
		return nil, err
	}
	return start(ctx, conn, o, nil)
}

// Launch starts a Chrome of its own, which ends on Close or when this process
// does, however it ends. ctx bounds only the start.
func Launch(ctx context.Context, opts *LaunchOptions) (*Browser, error) {
	o := *cmp.Or(opts, &LaunchOptions{})
	chrome, err := launcher.Start(ctx, launcher.Options{
		Path: o.Path, Headful: o.Headful, Proxy: o.Proxy, Profile: o.Profile, Width: o.Width, Height: o.Height, Flags: o.Flags,
	})
	if err != nil {
		return nil, err
	}
	return start(ctx, cdp.NewConn(chrome.Transport(), &cdp.Options{Logger: o.Logger}), o.Options, chrome.Close)
}

func start(_ context.Context, conn *cdp.Conn, o Options, leave func() error) (*Browser, error) {
	b := &Browser{conn: conn, opts: o, leave: leave, secrets: dom.SecretsOf(conn), log: cmp.Or(o.Logger, slog.New(slog.DiscardHandler))}
	b.secrets.Add(o.Secrets...)
	b.followTabs()
	if err := dom.AddSecretSelectors(conn, o.SecretSelectors...); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close detaches. It ends a Chrome from Launch, and otherwise leaves Chrome and
// all of its tabs as they are, since they may hold work.
func (b *Browser) Close() error {
	b.closeOnce.Do(func() {
		if b.leave != nil {
			b.closeErr = b.leave()
		}
		_ = b.conn.Close() // it fails only if the connection is gone already
	})
	return b.closeErr
}

// Conn returns the connection, for raw protocol calls and events.
// Neither the policy nor redaction applies to them.
func (b *Browser) Conn() *cdp.Conn { return b.conn }

// Policy returns the policy in force. It may be nil, which its methods accept.
func (b *Browser) Policy() *policy.Policy { return b.opts.Policy }

// AddSecrets adds literal secrets to scrub from every output.
func (b *Browser) AddSecrets(secrets ...string) { b.secrets.Add(secrets...) }

// Redact scrubs the known secrets from text.
func (b *Browser) Redact(text string) string { return b.secrets.String(text) }
