package waiting

import (
	"context"
	"sync"
	"time"
)

// signal wakes everyone who waits for some state to change.
type signal struct {
	mu      sync.Mutex
	changed chan struct{}
}

// next returns a channel that closes at the next change. Take it before looking at the state.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// await waits until holds reports that it needs no more time. It asks again at
// each change, and after the time that it named. It gives up at limit.
func (s *signal) await(ctx context.Context, limit time.Time, needs func() time.Duration) (held bool, err error) {
	for {
		changed := s.next()
		need := needs()
		if need <= 0 {
			return true, nil
		}
		left := time.Until(limit)
		if left <= 0 {
			return false, nil
		}
		select {
		case <-changed:
		case <-time.After(min(need, left)):
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}
