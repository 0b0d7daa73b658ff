package browser

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"

	"github.com/chromedp/cdproto/target"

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
	// DownloadDir is where Tab.Save writes, and where downloads go in a Chrome from Launch or an
	// isolated workspace. By default it is a new folder under os.TempDir, which is never removed.
	DownloadDir string
	// Workspace says where NewTab and Open put their tabs.
	Workspace WorkspaceOptions

	// Profile is the profile folder of the running Chrome to connect to, in place of an address.
	// For Launch it is a folder to start on, which is kept.
	Profile string
	// OnApproval is called once if Chrome seems to be asking the person to allow
	// the connection. The Logger gets a warning too.
	OnApproval func()
	// Remote says that Chrome is on another machine although its address is local, as through a tunnel.
	Remote bool
	// Capabilities are asked of a WebDriver server, over {"browserName": "chrome"}.
	Capabilities map[string]any
}

func (o *Options) filled() Options {
	filled := *cmp.Or(o, &Options{})
	filled.Logger = cmp.Or(filled.Logger, slog.New(slog.DiscardHandler))
	return filled
}

// LaunchOptions configure a new Chrome. A nil *LaunchOptions means a headless
// 1280x900 window on a temporary profile.
type LaunchOptions struct {
	Options
	Path          string // the program; by default AXDRIVE_CHROME, or the first one found
	Headful       bool
	Proxy         string // such as "http://host:3128" or "socks5://host:1080"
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
	// sole is the one tab of a connection that leads straight to a page.
	sole *Tab

	workspace  *Workspace
	workspaces workspaces
	popups     popups
	popupGate  popupGate
	foreground foreground

	tabs      tabs
	shelf     shelf
	visits    visits
	brake     brake
	observers observers

	closeOnce sync.Once
	closeErr  error
}

// kind says whose Chrome it is, and where.
type kind struct {
	own     bool // started by Launch
	session bool // made for us by a WebDriver server
	wrapped bool // reached through a chromedp tab
	unseen  bool // no person is looking at it
	// remote is set if it is known to run on another machine, with other files. A
	// tunnel hides that, unless Options.Remote says so.
	remote bool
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
	return start(ctx, cdp.NewConn(chrome.Transport(), &cdp.Options{Logger: o.Logger}), o.filled(), kind{own: true, unseen: !o.Headful}, chrome.Close)
}

func start(ctx context.Context, conn *cdp.Conn, o Options, k kind, leave func() error) (*Browser, error) {
	b := &Browser{conn: conn, opts: o, kind: k, leave: leave, secrets: dom.SecretsOf(conn), log: o.Logger}
	b.secrets.Add(o.Secrets...)
	b.tabs.byID, b.popups.byID = map[target.ID]*Tab{}, map[target.ID]*popup{}
	ctx, stopClock := withClock(ctx, callTimeout)
	defer stopClock()
	var err error
	b.workspace, err = b.NewWorkspace(&o.Workspace)
	if err = cmp.Or(err, b.followDownloads(), dom.AddSecretSelectors(conn, o.SecretSelectors...)); err == nil {
		err = b.survey(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close detaches. It ends a Chrome from Launch, a WebDriver session and isolated
// workspaces. Otherwise it leaves Chrome and all of its tabs as they are, since
// they may hold work.
func (b *Browser) Close() error {
	b.closeOnce.Do(func() {
		if b.leave != nil {
			b.closeErr = b.leave()
		} else {
			b.closeAnchors()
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
