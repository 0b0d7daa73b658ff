// Package mcp serves an [agent.Toolset] over the Model Context Protocol.
//
// Questions that the policy puts to a person go to the client as elicitations.
// If the client cannot ask, the answer is no.
package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/axdrive/axdrive/browser/agent"
)

// NewServer returns a server that offers the tools. Run it on a transport, such
// as &sdk.StdioTransport{}. All of its clients share the tools' current tab.
func NewServer(tools *agent.Toolset, version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "axdrive", Version: version}, &sdk.ServerOptions{
		Instructions: agent.Instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	AddTools(server, tools)
	server.AddReceivingMiddleware(flatten)
	return server
}

// AddTools adds the tools to a server that has others.
func AddTools(server *sdk.Server, tools *agent.Toolset) {
	calls := &calls{tools: tools, parked: map[string]*call{}}
	for _, tool := range tools.Tools() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: new(!tool.ReadOnly), OpenWorldHint: new(true)},
		}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			defer reportProgress(ctx, req)()
			return calls.handle(ctx, req), nil
		})
	}
}

func translate(res *agent.Result) *sdk.CallToolResult {
	out := &sdk.CallToolResult{IsError: res.Err != nil, Content: []sdk.Content{&sdk.TextContent{Text: res.String()}}}
	for _, image := range res.Images {
		out.Content = append(out.Content, &sdk.ImageContent{Data: image.Data, MIMEType: image.MIME})
	}
	return out
}

// reportProgress tells a client that asked for it, each second, that a call is still running.
func reportProgress(ctx context.Context, req *sdk.CallToolRequest) (stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticks := time.Tick(time.Second)
		for seconds := 1.0; ; seconds++ {
			select {
			case <-stopped:
				return
			case <-ticks:
				// A client that has gone away ends the call by itself.
				_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
					ProgressToken: token, Progress: seconds, Message: req.Params.Name + " is waiting",
				})
			}
		}
	}()
	return func() { close(stopped); <-done }
}
