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
	"unicode/utf8"

	"github.com/urfave/cli/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/axdrive/axdrive/browser"
	"github.com/axdrive/axdrive/browser/policy"
	"github.com/axdrive/axdrive/screenshot"
)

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
		o.Workspace.Proxy, o.Profile, o.Remote = cmd.String("proxy"), cmd.String("profile"), cmd.Bool("remote")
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
		if utf8.RuneCountInString(strings.TrimSpace(value)) < 3 { // a shorter one would not be scrubbed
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

func checkFolder(flag, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return usage("%s: %s is not a folder", flag, dir)
	}
	return nil
}
