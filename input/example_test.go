package input_test

import (
	"fmt"

	"github.com/axdrive/axdrive/input"
)

func ExampleParseKeys() {
	chords, err := input.ParseKeys("cmd+shift+p Down Return")
	fmt.Println(chords, err) // for input.Press(ctx, page, chords...)
	// Output: [Meta+Shift+p ArrowDown Enter] <nil>
}
