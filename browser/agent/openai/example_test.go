package openai_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/openai"
	"github.com/axdrive/axdrive/internal/chrometest"
)

func Example() {
	ctx := context.Background()
	b, err := browser.Connect(ctx, chrometest.Shared().Address, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	adapter := openai.New(agent.New(b, nil), nil)

	// The API's response to a request whose "tools" were adapter.Tools().
	response := `{"output":[
		{"type":"function_call","call_id":"call_1","name":"navigate","arguments":"{\"url\":\"about:blank\"}"},
		{"type":"computer_call","call_id":"call_2","actions":[{"type":"screenshot"}]}]}`
	input, err := adapter.Execute(ctx, []byte(response)) // the "input" of the next request
	if err != nil {
		log.Fatal(err)
	}
	var items []struct{ Type string }
	err = json.Unmarshal(input, &items)
	fmt.Println(items, err)
	// Output: [{function_call_output} {computer_call_output}] <nil>
}
