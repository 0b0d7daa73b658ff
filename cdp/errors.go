package cdp

import (
	"errors"
	"fmt"
)

// The ways in which a session ends. Each fails pending and later calls at once.
var (
	ErrDisconnected = errors.New("the connection to Chrome is closed")
	ErrTabClosed    = errors.New("the tab was closed; open another to go on")
	ErrTabCrashed   = errors.New("the tab crashed; reload it or navigate to go on")
	ErrFrameGone    = errors.New("the frame was removed from the page or has crashed; read the page again")
)

// Error is Chrome's refusal of one command.
type Error struct {
	Method  string
	Code    int64
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Method, e.Message) }

// codeNoSession is Chrome's answer to a command that crossed its session's end.
const codeNoSession = -32001
