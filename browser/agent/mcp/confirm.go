package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/axdrive/axdrive/browser/agent"
	"github.com/axdrive/axdrive/browser/policy"
)

const (
	// From this version of the protocol a server cannot ask in the middle of a
	// call. It answers with its question, and the client calls again with the reply.
	firstRoundTripVersion = "2026-07-28"
	// patience is how long a person has to answer.
	patience = 5 * time.Minute
)

var errUnanswered = errors.New("nobody answered in five minutes")

func question(r policy.Request) *sdk.ElicitParams {
	return &sdk.ElicitParams{Mode: "form", Message: r.String(), RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
}

// calls runs tool calls, and keeps those that are waiting for a person's reply.
type calls struct {
	tools  *agent.Toolset
	mu     sync.Mutex
	parked map[string]*call // by request state
}

// A call outlives the request that began it, so that nothing is done twice.
type call struct {
	next   chan *sdk.CallToolResult // a question, or the result
	reply  chan bool
	cancel context.CancelFunc
}

func (cs *calls) handle(ctx context.Context, req *sdk.CallToolRequest) *sdk.CallToolResult {
	run := func(ctx context.Context) *sdk.CallToolResult {
		return translate(cs.tools.Call(ctx, req.Params.Name, req.Params.Arguments))
	}
	switch can := req.ClientCapabilities(); {
	case req.Params.RequestState != "":
		c := cs.unpark(req.Params.RequestState)
		if c == nil {
			return translate(&agent.Result{Err: errors.New("the reply came too late, so the action that needed it was not done")})
		}
		reply, _ := req.Params.InputResponses["confirm"].(*sdk.ElicitResult)
		c.reply <- reply != nil && reply.Action == "accept"
		return c.await(ctx)
	case can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil:
		return run(ctx)
	case req.ProtocolVersion() < firstRoundTripVersion:
		return run(policy.WithAsker(ctx, func(ctx context.Context, r policy.Request) (bool, error) {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			reply, err := req.Session.Elicit(ctx, question(r))
			if ctx.Err() != nil {
				err = errUnanswered
			}
			return err == nil && reply.Action == "accept", err
		}))
	}
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	c := &call{next: make(chan *sdk.CallToolResult, 1), reply: make(chan bool, 1), cancel: cancel}
	go func() {
		defer cancel()
		c.next <- run(policy.WithAsker(detached, func(ctx context.Context, r policy.Request) (bool, error) { return cs.ask(ctx, c, r) }))
	}()
	return c.await(ctx)
}

// await returns the call's next question or its result. If ctx ends, so does the call.
func (c *call) await(ctx context.Context) *sdk.CallToolResult {
	defer context.AfterFunc(ctx, c.cancel)()
	return <-c.next
}

func (cs *calls) ask(ctx context.Context, c *call, r policy.Request) (bool, error) {
	state := rand.Text()
	cs.mu.Lock()
	cs.parked[state] = c
	cs.mu.Unlock()
	c.next <- &sdk.CallToolResult{RequestState: state, InputRequests: sdk.InputRequestMap{"confirm": question(r)}}
	select {
	case yes := <-c.reply:
		return yes, nil
	case <-ctx.Done():
	case <-time.After(patience):
	}
	cs.unpark(state)
	return false, errUnanswered
}

func (cs *calls) unpark(state string) *call {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.parked[state]
	delete(cs.parked, state)
	return c
}
