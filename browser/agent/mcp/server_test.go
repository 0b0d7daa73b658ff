package mcp_test

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"log"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/mcp"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func ExampleNewServer() {
	ctx := context.Background()
	tools := agent.NewLazy(nil, func(ctx context.Context) (*browser.Browser, error) { return browser.Connect(ctx, "", nil) }, nil)
	near, far := sdk.NewInMemoryTransports() // a command would serve on &sdk.StdioTransport{}
	go func() { _ = mcp.NewServer(tools, "1.0").Run(ctx, far) }()

	client, err := sdk.NewClient(&sdk.Implementation{Name: "example"}, nil).Connect(ctx, near, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	list, err := client.ListTools(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Tools[0].Name)
	// Output: batch
}

// The two ways in which a server can ask.
var versions = []string{"2025-11-25", "2026-07-28"}

type client struct {
	*sdk.ClientSession
	t     *testing.T
	tools *agent.Toolset
	// ended gets the result of each wait.
	ended chan *agent.Result
}

func serve(t *testing.T, version string, opts *sdk.ClientOptions) *client {
	ctx := chrometest.Context(t)
	p, err := policy.New(policy.Config{Confirm: []string{"click"}})
	chrometest.Must(t, err)
	b, err := browser.Connect(ctx, chrometest.Shared().Address, &browser.Options{Policy: p})
	chrometest.Must(t, err)
	c := &client{t: t, ended: make(chan *agent.Result, 1)}
	c.tools = agent.New(b, &agent.Options{Middleware: []agent.Middleware{func(next agent.Handler) agent.Handler {
		return func(ctx context.Context, r *agent.Request) *agent.Result {
			res := next(ctx, r)
			if r.Tool() == "wait" {
				c.ended <- res
			}
			return res
		}
	}}})
	near, far := sdk.NewInMemoryTransports()
	_, err = mcp.NewServer(c.tools, "test").Connect(ctx, far, nil)
	chrometest.Must(t, err)
	c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, opts).Connect(ctx, near, &sdk.ClientSessionOptions{ProtocolVersion: version})
	chrometest.Must(t, err)
	t.Cleanup(func() { _, _, _ = c.Close(), c.tools.CloseOwnTabs(context.WithoutCancel(ctx)), b.Close() })
	if got := c.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("the protocol is %s, not %s", got, version)
	}
	c.call("navigate", map[string]any{"url": chrometest.Serve(t, chrometest.Routes{"/": `<button onclick="seen.push(1)">Pay</button>`}).URL})
	return c
}

func (c *client) call(tool string, arguments any) *sdk.CallToolResult {
	c.t.Helper()
	res, err := c.CallTool(chrometest.Context(c.t), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	chrometest.Must(c.t, err)
	return res
}

func (c *client) wantPayments(want string) {
	c.t.Helper()
	tab, err := c.tools.Tab(chrometest.Context(c.t), "")
	chrometest.Must(c.t, err)
	if got := chrometest.Eval(c.t, tab.Page(), "seen.length"); got != want {
		c.t.Errorf("%s payments, want %s", got, want)
	}
}

func text(res *sdk.CallToolResult) string { return res.Content[0].(*sdk.TextContent).Text }

var pay = map[string]any{"tool": "click", "target": map[string]string{"name": "Pay"}}

func TestTextImagesAndErrors(t *testing.T) {
	for _, version := range versions {
		c := serve(t, version, nil)
		if res := c.call("read_page", nil); res.IsError || !strings.Contains(text(res), "\nbutton \"Pay\" [ref_") {
			t.Errorf("read_page: %s", text(res))
		}
		_, err := jpeg.Decode(bytes.NewReader(c.call("screenshot", nil).Content[1].(*sdk.ImageContent).Data))
		chrometest.Must(t, err)
		if res := c.call("batch", map[string]any{"steps": []any{pay}}); !res.IsError || !strings.Contains(text(res), "no way to ask") {
			t.Errorf("with nobody to ask: %s", text(res))
		}
		c.wantPayments("0")
		for tool, err := range c.Tools(chrometest.Context(t), nil) {
			chrometest.Must(t, err)
			if want, known := map[string]bool{"read_page": true, "click": false, "batch": false}[tool.Name]; known && tool.Annotations.ReadOnlyHint != want {
				t.Errorf("%s: read-only is %v", tool.Name, !want)
			}
		}
	}
}

func TestConfirmationIsElicited(t *testing.T) {
	for _, version := range versions {
		answers := make(chan string, 3)
		for _, answer := range []string{"accept", "accept", "decline"} {
			answers <- answer
		}
		c := serve(t, version, &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			if !strings.Contains(req.Params.Message, "Pay") {
				t.Errorf("the question is %q", req.Params.Message)
			}
			return &sdk.ElicitResult{Action: <-answers}, nil
		}})
		if res := c.call("batch", map[string]any{"steps": []any{pay, pay, pay}}); !res.IsError || !strings.Contains(text(res), "said no") {
			t.Errorf("%s: %s", version, text(res))
		}
		c.wantPayments("2")
	}
}

func TestAWaitReportsProgressAndCanBeCancelled(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(chrometest.Context(t))
			defer cancel()
			c := serve(t, version, &sdk.ClientOptions{
				ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { cancel() },
				ElicitationHandler:          func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) { return nil, context.Canceled },
			})
			params := &sdk.CallToolParams{Name: "wait", Arguments: map[string]any{"text": "never", "timeout": 600}}
			params.SetProgressToken("token")
			if _, err := c.CallTool(ctx, params); err == nil || ctx.Err() != context.Canceled {
				t.Errorf("no progress came: %v", err)
			}
			select {
			case <-c.ended:
			case <-chrometest.Context(t).Done():
				t.Error("the wait went on")
			}
		})
	}
}
