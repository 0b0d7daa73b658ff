package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/urfave/cli/v3"
)

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print JSON"} }

// show prints text, or with --json a value on one line.
func show(cmd *cli.Command, text string, value any) error {
	out := cmd.Root().Writer
	if !cmd.Bool("json") {
		_, err := fmt.Fprintln(out, printable(strings.TrimSuffix(text, "\n")))
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printable keeps a page's text from giving orders to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
