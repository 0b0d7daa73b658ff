// Package input sends trusted mouse and keyboard input to a tab, by points and
// keys. It works in background tabs and takes no focus.
//
// It does not check what the input hits, and does not wait for the page to
// react: package browser does both. Functions return once the page has handled
// the events. Keys and buttons that a call holds are released if it fails.
// Send one tab's input from one goroutine at a time.
package input
