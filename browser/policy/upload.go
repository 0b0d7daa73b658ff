package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func resolveUploadDir(dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("upload folder: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", fmt.Errorf("upload folder: %w", err)
	}
	return dir, root.Close()
}

// OpenUpload opens a regular file in the upload folder, given a path relative
// to the folder or an absolute one inside it. The file's Name is its absolute
// path. A path that leaves the folder, by ".." or by a link, is a [*Refusal].
func (p *Policy) OpenUpload(name string) (*os.File, error) {
	what := fmt.Sprintf("uploading %q", name)
	if !p.AllowsUpload() {
		return nil, &Refusal{what, "there is no upload folder"}
	}
	outside := &Refusal{what, "only files inside " + p.uploadDir + " can be uploaded"}
	local := filepath.Clean(name)
	if filepath.IsAbs(local) {
		local, _ = filepath.Rel(p.uploadDir, local)
	}
	if !filepath.IsLocal(local) {
		return nil, outside
	}
	root, err := os.OpenRoot(p.uploadDir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", what, err)
	}
	defer root.Close()

	// Look first: opening a named pipe would wait for ever.
	switch info, err := root.Stat(local); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s from %s: %w", what, p.uploadDir, errors.Unwrap(err))
	case err != nil:
		return nil, outside // os.Root does not export its error for an escape.
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: it is not a regular file", what)
	}
	return root.Open(local)
}
