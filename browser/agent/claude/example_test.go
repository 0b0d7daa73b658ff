package claude_test

import (
	"context"
	"fmt"
	"log"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	adapter := claude.New(agent.New(b, nil), nil)

	// The API's reply to a request whose "tools" were adapter.Tools().
	reply := `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_1","toolset_name":"browser","name":"list_tabs","input":{}}]}`
	results, err := adapter.Execute(ctx, []byte(reply))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", results) // the content of the next user message
	// Output: [{"type":"tool_result","tool_use_id":"toolu_1","toolset_name":"browser","content":[{"type":"browser_state","tabs":[]}]}]
}
