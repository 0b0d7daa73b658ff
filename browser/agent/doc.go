// Package agent gives a model tools with which to see and drive a browser.
//
// A framework lists [Toolset.Tools] to its model and passes each call, as the
// model wrote it, to [Toolset.Call]. Go code builds the same calls from typed
// inputs, such as [Click], and runs them with [Toolset.Do].
//
// A Toolset sees only the tabs that it opened, their popups and the tabs granted
// to it, so several agents can share one Browser.
package agent
