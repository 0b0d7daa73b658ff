package main

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
	"github.com/axdrive/axdrive/browser/agent/openai"
)

// The two loops below are those of the manual. The tests of the adapters run them.
func TestTheManualShowsTheseLoops(t *testing.T) {
	manual, err := os.ReadFile("../../docs/adapters.md")
	must(t, err)
	source, err := os.ReadFile("docs_test.go")
	must(t, err)
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(blocks) != 2 {
		t.Errorf("the manual has %d blocks of Go", len(blocks))
	}
	for _, block := range blocks {
		if !strings.Contains(string(source), string(block[1])) {
			t.Errorf("this is not compiled:\n%s", block[1])
		}
	}
}

func runClaude(ctx context.Context, client anthropic.Client, b *browser.Browser, params anthropic.MessageNewParams) error {
	adapter := claude.New(agent.New(b, nil), nil)
	if err := json.Unmarshal(adapter.Tools(), &params.Tools); err != nil {
		return err
	}
	for {
		reply, err := client.Messages.New(ctx, params)
		if err != nil {
			return err
		}
		results, err := adapter.Execute(ctx, []byte(reply.RawJSON()))
		if results == nil {
			return err // nil when the model has finished
		}
		var blocks []anthropic.ContentBlockParamUnion
		if err := json.Unmarshal(results, &blocks); err != nil {
			return err
		}
		params.Messages = append(params.Messages, reply.ToParam(), anthropic.NewUserMessage(blocks...))
	}
}

func runOpenAI(ctx context.Context, client responses.ResponseService, b *browser.Browser, params responses.ResponseNewParams) error {
	adapter := openai.New(agent.New(b, nil), nil)
	if err := json.Unmarshal(adapter.Tools(), &params.Tools); err != nil {
		return err
	}
	for {
		response, err := client.New(ctx, params)
		if err != nil {
			return err
		}
		input, err := adapter.Execute(ctx, []byte(response.RawJSON()))
		if input == nil {
			return err // nil when the model has finished
		}
		params.PreviousResponseID, params.Input = param.NewOpt(response.ID), responses.ResponseNewParamsInputUnion{}
		if err := json.Unmarshal(input, &params.Input.OfInputItemList); err != nil {
			return err
		}
	}
}
