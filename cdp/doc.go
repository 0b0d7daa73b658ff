// Package cdp is one multiplexed connection to Chrome's DevTools Protocol.
//
// A [Conn] carries any number of sessions. [Send] writes a command without
// waiting, so that commands pipeline in the order they were sent; [Call] also
// waits for the reply. [On] hears events in the order Chrome sent them, across
// event types. Commands and events are those of github.com/chromedp/cdproto.
//
// A [Page] is one tab: its sessions, and its frames across processes. The
// packages a11y, input, screenshot and waiting all work on a Page.
//
// Everything here is safe for concurrent use. Nothing here redacts: raw
// replies and events can carry passwords, which is why they are never logged.
package cdp
