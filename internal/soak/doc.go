// Package soak holds the endurance tests: long parallel runs, floods of events,
// faults at every message of every kind of call, and round trips.
//
// By default they run in a short form, on a seeded sample. With -long, as in
// `make soak`, they run in full. -seed picks another sample, -trials sets how
// many faults each kind of call meets, and -faults names the ones to try.
package soak
