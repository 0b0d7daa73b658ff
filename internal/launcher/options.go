package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Options says how to start Chrome. The zero value is a headless 1280x900
// window on a temporary profile.
type Options struct {
	Path          string   // the program; by default, what Find finds
	Headful       bool     // show a window
	Proxy         string   // such as "http://host:3128" or "socks5://host:1080"
	Profile       string   // a folder that is made if missing, and kept
	Width, Height int      // of the window, in pixels
	Flags         []string // passed after ours, so that they win
}

func (o Options) check() error {
	if o.Width < 0 || o.Height < 0 {
		return fmt.Errorf("the window size %dx%d is negative", o.Width, o.Height)
	}
	if strings.Contains(o.Proxy, "@") {
		return errors.New("the proxy address holds a user name or password, which Chrome does not take: give only scheme://host:port")
	}
	for _, flag := range o.Flags {
		switch name, _, _ := strings.Cut(flag, "="); {
		case !strings.HasPrefix(name, "--") || name == "--":
			return fmt.Errorf("%q is not a Chrome flag: write --name or --name=value", name)
		case name == "--user-data-dir":
			return errors.New("give the profile folder as the profile option, not as --user-data-dir")
		}
	}
	return nil
}

// args has no flag against background throttling: a launched Chrome should
// behave as the person's own does.
func (o Options) args(profile string) []string {
	width, height := cmp.Or(o.Width, 1280), cmp.Or(o.Height, 900)
	args := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + profile,
		fmt.Sprintf("--window-size=%d,%d", width, height),
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-quic",
	}
	if !o.Headful {
		// The headless screen is otherwise 800x600, smaller than the window.
		args = append(args, "--headless", fmt.Sprintf("--screen-info={%dx%d}", width, height))
		// Nobody sees the address bar, whose popups cost more to load than the rest of the browser.
		args = append(args, "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup")
	}
	if o.Profile == "" {
		// These avoid a keyring prompt. A kept profile needs the real keyring,
		// or Chrome drops the cookies that it can no longer decrypt.
		args = append(args, "--password-store=basic", "--use-mock-keychain")
	}
	if o.Proxy != "" {
		args = append(args, "--proxy-server="+o.Proxy)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chrome does not start as root without it.
	}
	return append(append(args, o.Flags...), "about:blank")
}
