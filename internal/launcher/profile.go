package launcher

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// A state is what a profile folder tells of its browser.
type state int

const (
	unknown state = iota
	unlocked
	dead
	alive
)

func profileState(profile string) state {
	s := lockState(profile)
	if s == unlocked {
		// A full browser writes this file and locks its profile while it runs.
		// Electron apps and the headless shell run without a lock.
		if _, err := os.Stat(filepath.Join(profile, "Last Version")); err == nil {
			return dead
		}
	}
	return s
}

// claimProfile prepares a caller's profile folder. It refuses one in use,
// because a second Chrome would open a tab in the first one's window.
func claimProfile(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		// Given a folder it cannot make, Chrome falls back to the person's own.
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the profile folder: %w", err)
	}
	if profileState(dir) == alive {
		return "", fmt.Errorf("the profile %s is in use by another Chrome: attach to that one, close it, or choose another folder", dir)
	}
	return dir, nil
}

// profiles lists the browsers' default profile folders.
func profiles(goos string) []string {
	home, _ := os.UserHomeDir()
	const brave = "BraveSoftware/Brave-Browser"
	switch goos {
	case "darwin":
		return under(under([]string{home}, "Library/Application Support"),
			"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome Canary", "Chromium", "Microsoft Edge", brave)
	case "windows":
		return under(under([]string{os.Getenv("LOCALAPPDATA")},
			"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome SxS", "Chromium", "Microsoft/Edge", brave), "User Data")
	}
	config := under([]string{home}, ".config")
	if dir := cmp.Or(os.Getenv("CHROME_CONFIG_HOME"), os.Getenv("XDG_CONFIG_HOME")); dir != "" {
		config = []string{dir}
	}
	return append(
		under(config, "google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge", brave),
		under([]string{home}, "snap/chromium/common/chromium",
			".var/app/com.google.Chrome/config/google-chrome", ".var/app/org.chromium.Chromium/config/chromium")...)
}
