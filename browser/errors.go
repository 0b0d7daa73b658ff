package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axdrive/axdrive/a11y"
	"github.com/axdrive/axdrive/cdp"
	"github.com/axdrive/axdrive/internal/dom"
)

// The ways to lose a tab. Each fails pending and later calls at once.
var (
	ErrDisconnected = cdp.ErrDisconnected
	ErrTabClosed    = cdp.ErrTabClosed
	ErrTabCrashed   = cdp.ErrTabCrashed
)

// The ways in which a page can go away under a call, while its tab lives on.
var (
	ErrDocumentGone = dom.ErrDocumentGone
	ErrFrameGone    = cdp.ErrFrameGone
)

// The ways in which a target names no element. See also a11y.ChangedError and a11y.AmbiguousError.
var (
	ErrUnknownRef      = a11y.ErrUnknownRef
	ErrElementGone     = a11y.ErrElementGone
	ErrEarlierDocument = a11y.ErrEarlierDocument
	ErrNoMatch         = a11y.ErrNoMatch
)

var (
	// ErrNotResponding means that the page did not answer in time.
	// It is also a context.DeadlineExceeded.
	ErrNotResponding error = notResponding{}
	// ErrReadOnly means that a field cannot be edited, and was left untouched.
	ErrReadOnly = errors.New("it is read-only")
	// ErrRejected means that the page did not take, or did not keep, the input.
	ErrRejected = errors.New("the page did not take it")
)

type notResponding struct{}

func (notResponding) Error() string { return "the page is not responding" }
func (notResponding) Unwrap() error { return context.DeadlineExceeded }

// ActionError is the failure of an action. Its cause is there for errors.Is and errors.As.
type ActionError struct {
	Action string
	// Target is the element's snapshot line, or the target as it was given.
	Target string
	// Unsure means that input went out and the call ended before its effect was known.
	Unsure bool
	Err    error
}

func (e *ActionError) Error() string {
	what := e.Action
	if e.Target != "" {
		what += " " + e.Target
	}
	if e.Unsure {
		return fmt.Sprintf("%s was sent and may have taken effect, so read the page before repeating it: %v", what, e.Err)
	}
	return fmt.Sprintf("%s failed: %s", what, strings.TrimPrefix(fmt.Sprint(e.Err), e.Target+": "))
}

func (e *ActionError) Unwrap() error { return e.Err }

// ObstacleError means that an element could not be reached in time, and got no input.
type ObstacleError struct {
	// Problem is "covered", "disabled", "hidden", "moving" or "out of reach".
	Problem string
	// Cover is what is in the way, if anything is.
	Cover *a11y.Node
}

func (e *ObstacleError) Error() string {
	switch {
	case e.Cover != nil:
		return fmt.Sprintf("it is covered by %v; deal with that first", e.Cover)
	case e.Problem == "hidden":
		return "it is hidden; open or hover over what holds it first"
	case e.Problem == "out of reach":
		return "it lies outside the viewport and cannot be scrolled into it"
	}
	return "it is still " + e.Problem
}
