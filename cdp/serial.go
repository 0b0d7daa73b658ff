package cdp

import "sync"

// serial runs jobs one after another without ever blocking whoever adds them.
// It holds a goroutine only while there is work.
type serial struct {
	mu      sync.Mutex
	jobs    []func()
	running bool
}

func (q *serial) do(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	if !q.running {
		q.running = true
		go q.drain()
	}
}

func (q *serial) drain() {
	for {
		q.mu.Lock()
		jobs := q.jobs
		q.jobs, q.running = nil, len(jobs) > 0
		q.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		for i, job := range jobs {
			jobs[i] = nil
			job()
		}
	}
}
