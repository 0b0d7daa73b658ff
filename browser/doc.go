// Package browser lets a program see and drive a running Chrome.
//
// [Connect] attaches to a Chrome, and [Launch] starts one. A [Tab] reads its page
// as a snapshot in which elements have refs, and acts on a [Target]: a [Ref], a
// [Query] or a [Point]. Every action checks that it can reach its target, sends
// trusted input, waits for what it caused, and returns an [Outcome] that says
// what changed. It fails rather than report what did not happen.
//
// A Browser is safe for concurrent use. Calls on one tab run in turn, and tabs
// run in parallel; answering a dialog, Stop and waits skip the queue. Without a
// deadline, a call gets 10 s and a navigation 30 s, not counting time spent
// waiting for a person.
//
// An action that fails after its input went out returns what Outcome it has
// together with the error.
package browser
