package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMCPWritesOnlyProtocolAndEndsWithItsInput(t *testing.T) {
	site := chrometest.Serve(t, chrometest.Routes{"/": `<h1>Orders</h1>`})
	cmd := command(t, "mcp", "--verbose", "--isolated")
	in, err := cmd.StdinPipe()
	chrometest.Must(t, err)
	out, err := cmd.StdoutPipe()
	chrometest.Must(t, err)
	chrometest.Must(t, cmd.Start())
	lines := bufio.NewScanner(out)
	send := func(format string, args ...any) { fmt.Fprintf(in, `{"jsonrpc":"2.0",`+format+"}\n", args...) }
	await := func(part string) {
		t.Helper()
		for lines.Scan() {
			if !json.Valid(lines.Bytes()) {
				t.Errorf("not protocol: %s", lines.Text())
			} else if strings.Contains(lines.Text(), part) {
				return
			}
		}
		t.Fatalf("no %q came", part)
	}
	send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	await("instructions")
	send(`"method":"notifications/initialized"`)
	send(`"id":"big","method":"tools/call","params":{"name":"type","arguments":{"text":"%s"}}`, strings.Repeat("x", 16<<20))
	await("must not be over 16 MiB")
	send(`"id":2,"method":"tools/call","params":{"name":"navigate","arguments":{"url":%q}}`, site.URL)
	await("Orders")
	send(`"id":3,"method":"tools/call","params":{"name":"wait","arguments":{"seconds":600},"_meta":{"progressToken":1}}`)
	await("notifications/progress")
	chrometest.Must(t, in.Close())
	chrometest.Must(t, cmd.Wait())
}
