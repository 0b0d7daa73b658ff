// Command find prints the browser that Launch would start, for the Makefile.
package main

import (
	"fmt"
	"os"

	"github.com/axdrive/axdrive/internal/launcher"
)

func main() {
	path, err := launcher.Find()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(path)
}
