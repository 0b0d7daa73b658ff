// Package waiting waits for a tab: for its network to go idle ([Idle]), for
// what an action caused ([Begin]), or for a condition ([Until]).
//
// It has no fixed pauses. Call [Track] as soon as a tab is attached, since
// requests that began earlier cannot be seen.
package waiting
