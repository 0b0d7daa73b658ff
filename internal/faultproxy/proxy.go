// Package faultproxy stands between a client and Chrome, on loopback. It counts
// messages and round trips, adds latency, and does harm at a chosen message.
package faultproxy

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// Proxy forwards WebSocket connections to one Chrome. It is safe for concurrent
// use, and its counts make sense for one client at a time.
type Proxy struct {
	// Address is the ws address to connect to.
	Address string

	chrome string
	server http.Server
	stop   context.CancelFunc
	links  sync.WaitGroup

	mu      sync.Mutex
	latency time.Duration
	tally   *tally
	fault   *Fault
}

// Start listens on a free loopback port, in front of Chrome's ws address.
func Start(chrome string) (*Proxy, error) {
	life, stop := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(life, "tcp", "127.0.0.1:0")
	if err != nil {
		stop()
		return nil, fmt.Errorf("starting the proxy: %w", err)
	}
	p := &Proxy{Address: "ws://" + listener.Addr().String() + "/", chrome: chrome, stop: stop}
	p.server.ReadHeaderTimeout = time.Minute
	p.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.link(life, w, r) })
	p.Reset()
	p.links.Go(func() { _ = p.server.Serve(listener) }) // it ends on Close
	return p, nil
}

// Close cuts every connection and stops listening.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close()
	p.links.Wait()
}

// SetLatency adds time to each round trip, half of it each way. Messages keep
// their order, and those sent together arrive together.
func (p *Proxy) SetLatency(roundTrip time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latency = roundTrip
}

// link joins one client to Chrome until either hangs up.
func (p *Proxy) link(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	p.links.Add(1)
	defer p.links.Done()
	ctx, cut := context.WithCancel(ctx)
	defer cut()
	chrome, _, err := websocket.Dial(ctx, p.chrome, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer chrome.CloseNow() //nolint:errcheck // it may be closed already
	client, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer client.CloseNow() //nolint:errcheck // it may be closed already

	var wg sync.WaitGroup
	for direction, ends := range map[Direction][2]*websocket.Conn{ToChrome: {client, chrome}, FromChrome: {chrome, client}} {
		underWay := make(chan parcel, 1<<12)
		wg.Go(func() { p.collect(ctx, direction, ends[0], underWay) })
		wg.Go(func() { p.deliver(ctx, underWay, ends[1]); cut() })
	}
	wg.Wait()
}

// parcel is a message on its way.
type parcel struct {
	Message
	due   time.Time
	fault *Fault
}

func (p *Proxy) collect(ctx context.Context, direction Direction, from *websocket.Conn, underWay chan<- parcel) {
	defer close(underWay)
	from.SetReadLimit(-1)
	for {
		_, data, err := from.Read(ctx)
		if err != nil {
			return
		}
		select {
		case underWay <- p.admit(direction, data):
		case <-ctx.Done():
			return
		}
	}
}

func (p *Proxy) admit(direction Direction, data []byte) parcel {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := parcel{Message: p.tally.saw(direction, data), due: time.Now().Add(p.latency / 2)}
	if f := p.fault; f != nil && f.Direction == direction && bytes.Contains(data, []byte(f.Containing)) {
		if f.N--; f.N == 0 {
			next.fault, p.fault = f, nil
		}
	}
	return next
}

func (p *Proxy) deliver(ctx context.Context, underWay <-chan parcel, to *websocket.Conn) {
	for next := range underWay {
		if wait := time.Until(next.due); wait > 0 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
		}
		if f := next.fault; f != nil {
			if f.Before != nil {
				f.Before(next.Message)
			}
			switch f.Harm {
			case Cut:
				return
			case Drop:
				continue
			case Garble:
				next.Data = next.Data[:len(next.Data)/2]
			case Pass:
			}
		}
		p.mu.Lock()
		next.delivered()
		p.mu.Unlock()
		if to.Write(ctx, websocket.MessageText, next.Data) != nil {
			return
		}
	}
}
