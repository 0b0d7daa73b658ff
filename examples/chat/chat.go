package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/agent/claude"
)

// mostTurns bounds what one request of the user's can cost.
const mostTurns = 50

// chat carries out what the user types, until their input ends.
func chat(ctx context.Context, client anthropic.Client, model anthropic.Model, b *browser.Browser, term *terminal) error {
	adapter := claude.New(agent.New(b, &agent.Options{Middleware: []agent.Middleware{term.showCalls}}), nil)
	params := anthropic.MessageNewParams{Model: model, MaxTokens: 4096, System: []anthropic.TextBlockParam{{Text: agent.Instructions}}}
	if err := json.Unmarshal(adapter.Tools(), &params.Tools); err != nil {
		return err
	}
	for {
		line, ok := term.read(ctx, "> ")
		if !ok {
			return nil
		} else if line == "" {
			continue
		}
		params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewTextBlock(line)))
		if err := work(ctx, client, adapter, &params, term); err != nil {
			term.say(err.Error())
		}
	}
}

// work lets the model act until it has no more calls to make.
func work(ctx context.Context, client anthropic.Client, adapter *claude.Adapter, params *anthropic.MessageNewParams, term *terminal) error {
	for range mostTurns {
		reply, err := client.Messages.New(ctx, *params)
		if err != nil {
			return err
		}
		for _, block := range reply.Content {
			if block.Type == "text" {
				term.say(block.Text)
			}
		}
		if len(reply.Content) > 0 { // the API refuses an empty message in the history
			params.Messages = append(params.Messages, reply.ToParam())
		}
		results, err := adapter.Execute(ctx, []byte(reply.RawJSON()))
		switch {
		case err != nil:
			return err
		case results == nil && reply.StopReason != anthropic.StopReasonEndTurn:
			return fmt.Errorf("the model stopped early: %s", reply.StopReason)
		case results == nil:
			return nil
		}
		var blocks []anthropic.ContentBlockParamUnion
		if err := json.Unmarshal(results, &blocks); err != nil {
			return err
		}
		params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
	}
	return fmt.Errorf("paused after %d turns; type something to go on", mostTurns)
}
