package main

import (
	"github.com/urfave/cli/v3"
)

// The headings under which --help lists flags.
const (
	ofChrome  = "Which Chrome"
	ofTabs    = "Which tabs"
	ofPolicy  = "Policy"
	ofSecrets = "Secrets"
	ofOutput  = "Watching"
)

func attachFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: ofChrome, Name: "cdp", Usage: "attach at `ADDRESS`: a port, host:port, or an http, ws or wss address (default: $AXDRIVE_CDP, or your running Chrome)"},
		&cli.StringSliceFlag{Category: ofChrome, Name: "header", Usage: "send `'NAME: VALUE'` when attaching; ${VAR} in it comes from the environment"},
		&cli.StringFlag{Category: ofChrome, Name: "profile", Usage: "attach to the Chrome that runs on the profile `DIR`, or with --launch use and keep it"},
		&cli.BoolFlag{Category: ofChrome, Name: "remote", Usage: "Chrome is on another machine although its address is local, as through a tunnel"},
	}
}

func chromeFlags() []cli.Flag {
	return append(attachFlags(),
		&cli.BoolFlag{Category: ofChrome, Name: "launch", Usage: "start a headless Chrome, which ends with axdrive"},
		&cli.BoolFlag{Category: ofChrome, Name: "headful", Usage: "with --launch, show its window"},
		&cli.StringFlag{Category: ofChrome, Name: "window-size", Usage: "with --launch, the window's `WIDTHxHEIGHT` (default: 1280x900)"},
		&cli.StringSliceFlag{Category: ofChrome, Name: "chrome-flag", Usage: "with --launch, pass `FLAG` to Chrome"},
		&cli.StringSliceFlag{Category: ofSecrets, Name: "secret", Usage: "scrub the value of the environment variable `NAME` from all output"},
		&cli.StringSliceFlag{Category: ofSecrets, Name: "secret-selector", Usage: "treat elements that match the selector `CSS` as secret"},
		&cli.BoolFlag{Category: ofOutput, Name: "verbose", Usage: "log each call to standard error"},
	)
}

// pageFlags are for every command that shows a page.
func pageFlags() []cli.Flag {
	return append(chromeFlags(),
		&cli.StringSliceFlag{Category: ofTabs, Name: "tab", Usage: "grant an open `TAB`: its id, an address pattern, or active"},
		&cli.BoolFlag{Category: ofTabs, Name: "own-window", Usage: "open tabs in a window of their own"},
		&cli.BoolFlag{Category: ofTabs, Name: "isolated", Usage: "open tabs without your cookies, and discard theirs at the end"},
		&cli.StringFlag{Category: ofTabs, Name: "proxy", Usage: "open tabs through the proxy at `URL`; without --launch, implies --isolated"},
		&cli.StringFlag{Category: ofTabs, Name: "state", Usage: "with --launch or --isolated, load cookies and local storage from `FILE` if it exists, and save them there on exit"},
		&cli.StringFlag{Category: ofPolicy, Name: "policy", Usage: "read the policy from the JSON `FILE`"},
		&cli.StringSliceFlag{Category: ofPolicy, Name: "allow", Usage: "load documents only from `ORIGIN`, such as https://*.shop.test"},
	)
}

// toolFlags are for the commands that run any tool.
func toolFlags() []cli.Flag {
	return append(pageFlags(),
		&cli.BoolFlag{Category: ofTabs, Name: "all-tabs", Usage: "grant every tab that shows a web page"},
		&cli.StringSliceFlag{Category: ofPolicy, Name: "allow-fetch", Usage: "turn on fetch for a `RULE`, such as 'GET https://shop.test/api'"},
		&cli.StringFlag{Category: ofPolicy, Name: "upload-dir", Usage: "turn on file_upload for the files in `DIR`"},
		&cli.BoolFlag{Category: ofPolicy, Name: "allow-js", Usage: "turn on javascript_exec, which can read secrets in the page"},
		&cli.StringSliceFlag{Category: ofPolicy, Name: "confirm", Usage: "ask before what a `RULE` names, such as 'click https://bank.test'"},
		&cli.StringFlag{Category: ofPolicy, Name: "journal", Usage: "log every call to `FILE`, and keep request ids there across a crash"},
		&cli.BoolFlag{Category: ofOutput, Name: "overlay", Usage: "show a pointer, a status bar and a Stop button in the tabs in use"},
		&cli.StringFlag{Category: ofOutput, Name: "record", Usage: "on exit, write the steps to `FILE`: a .gif, or a .json history"},
		largeFlag(),
	)
}

func largeFlag() cli.Flag {
	return &cli.BoolFlag{Name: "large-images", Usage: "let screenshots reach 2576 px and 4784 tokens, for models that take them"}
}
