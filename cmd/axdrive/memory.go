package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// keepLean has the collector let a large heap grow by a third, where Go would let
// it double. A fixed limit would make it thrash on a page that needs more.
func keepLean() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const room, leastPercent = 4 << 20, 33
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100*room/max(live[0].Value.Uint64(), room), leastPercent)))
	runtime.AddCleanup(new([32]byte), func(struct{}) { keepLean() }, struct{}{}) // after the next collection
}
