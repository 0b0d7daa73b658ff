package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v3"

	"github.com/axdrive/axdrive/browser/agent/mcp"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "serve the tools to an MCP client on standard input and output",
		Description: "Connects to Chrome on the first call, and exits when standard input closes. Tabs are left open.",
		Flags:       toolFlags(),
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if err := arguments(cmd, 0, 0); err != nil {
				return err
			}
			keepLean()
			return withSession(ctx, cmd, true, func(s *session) error {
				// The transport's own limit would end the server, where the tools refuse just the call.
				if err := mcp.NewServer(s.tools, version()).Run(ctx, &sdk.StdioTransport{MaxLineLength: -1}); ctx.Err() == nil {
					return err
				}
				return nil // a signal is how many clients end a server
			})
		},
	}
}

const clients = "claude|codex|cursor|vscode|opencode"

func configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "print an MCP client's settings for axdrive", ArgsUsage: clients + " [MCP FLAG...]",
		Description:  "Flags after the client's name are passed on to axdrive mcp. No file is written.",
		StopOnNthArg: new(1),
		Action: func(_ context.Context, cmd *cli.Command) error {
			if !cmd.Args().Present() {
				return arguments(cmd, 1, 1)
			}
			program, err := os.Executable()
			if err != nil {
				return err
			}
			flags := cmd.Args().Tail()
			if len(flags) > 0 && flags[0] == "--" {
				flags = flags[1:]
			}
			text, file := snippet(strings.ToLower(cmd.Args().First()), program, append([]string{"mcp"}, flags...))
			if text == "" {
				return usage("there is no client %q; give one of %s", cmd.Args().First(), clients)
			}
			fmt.Fprintf(cmd.Root().ErrWriter, "Add this to %s:\n", file)
			_, err = fmt.Fprint(cmd.Root().Writer, text)
			return err
		},
	}
}

func snippet(client, program string, args []string) (text, file string) {
	type object = map[string]any
	encode := func(value any, indent string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indent)
		_ = encoder.Encode(value) // it holds only strings
		return out.String()
	}
	under := func(key string, server object) string { return encode(object{key: object{"axdrive": server}}, "  ") }
	switch client {
	case "claude":
		return under("mcpServers", object{"command": program, "args": args}), ".mcp.json in your project, or claude_desktop_config.json"
	case "cursor":
		return under("mcpServers", object{"command": program, "args": args}), "~/.cursor/mcp.json"
	case "vscode":
		return under("servers", object{"type": "stdio", "command": program, "args": args}), ".vscode/mcp.json"
	case "opencode":
		return under("mcp", object{"type": "local", "command": append([]string{program}, args...)}), "opencode.json"
	case "codex": // JSON's strings and lists are TOML's too
		return "[mcp_servers.axdrive]\ncommand = " + encode(program, "") + "args = " + encode(args, ""), "~/.codex/config.toml"
	}
	return "", ""
}
