package main

import (
	"testing"

	"github.com/axdrive/axdrive/examples/internal/exampletest"
)

func TestEachTabGetsItsOwnResults(t *testing.T) {
	exampletest.Expect(t, exampletest.Run(t, run), `mug       [Stoneware mug, Travel mug]
kettle    [Gooseneck kettle]
lamp      [Desk lamp]
notebook  [Dotted notebook]
clock     [Wall clock]
piano     []
`)
}
