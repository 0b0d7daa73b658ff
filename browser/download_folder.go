package browser

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// downloadFolder returns the absolute path of the folder for downloads. The
// default is made only when a file comes, and is never removed.
func downloadFolder(given string) (string, error) {
	if given == "" {
		return filepath.Join(os.TempDir(), "axdrive-downloads-"+rand.Text()[:12]), nil
	}
	dir, err := filepath.Abs(given)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("download folder: %w", err)
	}
	return dir, nil
}

var (
	// Format characters can make "exe.pdf" of "fdp.exe".
	unsafeInName = regexp.MustCompile(`[/\\:*?"<>|\p{Cc}\p{Cf}]`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\.|$)`)
)

// fileName makes of a site's text the name of a plain, visible file on any system.
func fileName(text string) string {
	const longest, longestExtension = 200, 20
	name := unsafeInName.ReplaceAllString(strings.ToValidUTF8(text, "_"), "_")
	if len(name) > longest {
		extension := filepath.Ext(name)
		if len(extension) > longestExtension {
			extension = ""
		}
		name = strings.ToValidUTF8(name[:longest-len(extension)], "") + extension
	}
	if name = strings.TrimLeft(strings.TrimRight(name, ". "), ". -"); deviceName.MatchString(name) {
		name = "_" + name
	}
	return cmp.Or(name, "download")
}

// createUnique makes a new file in dir, and numbers the name if it is taken.
func createUnique(dir, name string) (*os.File, error) {
	name = fileName(name)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 1; ; n++ {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
}

// moveIntoPlace renames a file within its folder, over no other, and returns its new path or "".
func moveIntoPlace(path, name string) string {
	claim, err := createUnique(filepath.Dir(path), name)
	if err != nil {
		return ""
	}
	if cmp.Or(claim.Close(), os.Rename(path, claim.Name())) != nil {
		_ = os.Remove(claim.Name()) // it is empty
		return ""
	}
	return claim.Name()
}
