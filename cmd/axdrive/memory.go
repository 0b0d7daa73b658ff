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
	if os.Getenv("GOGC") == "" {
		retune(100)
	}
}

// retune runs again after every collection.
func retune(was int) {
	const large = 6 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100
	if live[0].Value.Uint64() > large {
		percent = 33
	}
	if percent != was {
		debug.SetGCPercent(percent)
	}
	runtime.AddCleanup(new([32]byte), retune, percent)
}
