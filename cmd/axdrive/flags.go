package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/screenshot"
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

// refuseEmpty catches a shell variable that was not set, which must not mean "the default".
func refuseEmpty(cmd *cli.Command) error {
	for _, flag := range cmd.Flags {
		if text, ok := flag.(*cli.StringFlag); ok && text.IsSet() && strings.TrimSpace(cmd.String(text.Name)) == "" {
			return fmt.Errorf("--%s is empty", text.Name)
		}
	}
	return nil
}

func policyOf(cmd *cli.Command) (_ *policy.Policy, err error) {
	var config policy.Config
	if file := cmd.String("policy"); file != "" {
		if config, err = policy.Load(file); err != nil {
			return nil, err
		}
	}
	if allow := cmd.StringSlice("allow"); len(allow) > 0 {
		if len(config.Allow) > 0 {
			return nil, fmt.Errorf("%s lists allowed origins, and --allow would widen that list; give them in one place", cmd.String("policy"))
		}
		config.Allow = allow
	}
	if dir := cmd.String("upload-dir"); dir != "" {
		config.UploadDir = dir
	}
	config.AllowFetch = append(config.AllowFetch, cmd.StringSlice("allow-fetch")...)
	config.Confirm = append(config.Confirm, cmd.StringSlice("confirm")...)
	config.AllowJS = config.AllowJS || cmd.Bool("allow-js")
	return policy.New(config)
}

var (
	variable   = regexp.MustCompile(`\$\{\w+\}`)
	windowSize = regexp.MustCompile(`^\d{2,5}x\d{2,5}$`)
)

func browserOptions(cmd *cli.Command) (o browser.LaunchOptions, err error) {
	if err := checkChromeFlags(cmd); err != nil {
		return o, err
	}
	o = browser.LaunchOptions{Headful: cmd.Bool("headful"), Flags: cmd.StringSlice("chrome-flag")}
	o.Workspace = browser.WorkspaceOptions{Window: cmd.Bool("own-window"), Isolated: cmd.Bool("isolated")}
	if cmd.Bool("launch") {
		o.Proxy, o.Profile = cmd.String("proxy"), cmd.String("profile")
	} else {
		o.Workspace.Proxy, o.Options.Profile, o.Remote = cmd.String("proxy"), cmd.String("profile"), cmd.Bool("remote")
	}
	o.OnApproval = func() {
		fmt.Fprintln(cmd.Root().ErrWriter, "axdrive: waiting for you to allow the connection in Chrome")
	}
	if size := strings.ToLower(cmd.String("window-size")); size != "" {
		if _, err := fmt.Sscanf(size, "%dx%d", &o.Width, &o.Height); err != nil || !windowSize.MatchString(size) {
			return o, fmt.Errorf("--window-size is %q; write it as 1280x900", size)
		}
	}
	if o.Policy, err = policyOf(cmd); err != nil {
		return o, err
	}
	if cmd.Bool("verbose") {
		o.Logger = slog.New(slog.NewTextHandler(cmd.Root().ErrWriter, nil))
	}
	if cmd.Bool("large-images") {
		o.Budget = screenshot.Large
	}
	o.SecretSelectors = cmd.StringSlice("secret-selector")
	return o, readSecrets(cmd, &o.Options)
}

func checkChromeFlags(cmd *cli.Command) error {
	for _, pair := range [][2]string{{"launch", "cdp"}, {"launch", "header"}, {"launch", "remote"}, {"profile", "cdp"}} {
		if cmd.IsSet(pair[0]) && cmd.IsSet(pair[1]) {
			return fmt.Errorf("give --%s or --%s, not both", pair[0], pair[1])
		}
	}
	for _, name := range []string{"headful", "window-size", "chrome-flag"} {
		if cmd.IsSet(name) && !cmd.Bool("launch") {
			return fmt.Errorf("--%s goes with --launch", name)
		}
	}
	if cmd.IsSet("state") && !cmd.Bool("launch") && !cmd.Bool("isolated") {
		return errors.New("--state goes with --launch or --isolated, so that it neither changes nor copies your own logins")
	}
	return cmp.Or(refuseEmpty(cmd), checkFolder("--state", filepath.Dir(cmd.String("state"))), checkRecordFile(cmd.String("record")))
}

// readSecrets takes secrets from the environment, since any user can read a
// command line. Its errors show no argument: it may be a secret given by mistake.
func readSecrets(cmd *cli.Command, o *browser.Options) (err error) {
	for i, name := range cmd.StringSlice("secret") {
		value := os.Getenv(name)
		if len(value) < 3 {
			return fmt.Errorf("--secret number %d must name an environment variable that holds three or more characters; it does not take the secret itself", i+1)
		}
		o.Secrets = append(o.Secrets, value)
	}
	o.Header = http.Header{}
	for i, header := range cmd.StringSlice("header") {
		name, value, ok := strings.Cut(header, ":")
		value = variable.ReplaceAllStringFunc(strings.TrimSpace(value), func(use string) string {
			secret := os.Getenv(strings.Trim(use, "${}"))
			if o.Secrets = append(o.Secrets, secret); secret == "" {
				err = fmt.Errorf("--header uses %s, which is not set", use)
			}
			return secret
		})
		if name = strings.TrimSpace(name); !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("--header number %d must be 'Name: value', on one line", i+1)
		}
		o.Header.Add(name, value)
	}
	return err
}
