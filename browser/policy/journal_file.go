package policy

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const formatVersion = 1

const (
	eventBegin       = "begin"
	eventFinish      = "finish"
	eventAcknowledge = "acknowledge"
	eventRead        = "read"
	eventRefused     = "refused"
)

// A record is one line of the file.
type record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Event   string    `json:"event"`
	Seq     int       `json:"seq,omitempty"`
	ID      string    `json:"id,omitempty"`
	Tool    string    `json:"tool"`
	Tab     string    `json:"tab,omitempty"`
	Target  string    `json:"target,omitempty"`
	Digest  string    `json:"digest,omitempty"`
	Result  string    `json:"result,omitempty"`
	Failed  bool      `json:"failed,omitempty"`
}

func newRecord(event string, e *entry) record {
	r := record{
		Version: formatVersion, Time: time.Now().UTC(), Event: event, Seq: e.seq,
		ID: e.call.ID, Tool: e.call.Tool, Tab: e.call.Tab, Target: e.call.Target,
	}
	if event == eventBegin {
		r.Digest = e.digest
	}
	if e.outcome != nil {
		r.Result, r.Failed = e.outcome.Text, e.outcome.Failed
		if event != eventFinish || r.ID == "" {
			r.Result = shorten(r.Result)
		}
	}
	return r
}

// OpenJournal opens or creates a journal file, with mode 0600, and takes up
// where it left off. One Journal at a time can hold a file. Beside it, path+".key"
// keeps the key with which arguments are hashed.
func OpenJournal(path string) (*Journal, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	j := &Journal{file: &journalFile{f: f}}
	if err := j.load(f); err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("journal %s: %w", path, err)
	}
	return j, nil
}

func (j *Journal) load(f *os.File) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if err := lockFile(f); err != nil {
		return fmt.Errorf("another process is using it; give each its own file (%w)", err)
	}
	size, terminated, err := j.replay(f)
	if err != nil {
		return err
	}
	// By name, since Windows cannot truncate a file opened for appending.
	if err := cmp.Or(os.Truncate(f.Name(), size), os.Chmod(f.Name(), 0o600)); err != nil {
		return err
	}
	if !terminated {
		if _, err := f.WriteString("\n"); err != nil {
			return err
		}
	}
	if j.key, err = loadKey(f.Name() + ".key"); err != nil {
		return err
	}
	// A new file survives a power cut only once its folder is synced.
	if dir, err := os.Open(filepath.Dir(f.Name())); err == nil {
		_ = dir.Sync() // Windows can't, and needn't.
		_ = dir.Close()
	}
	return nil
}

func loadKey(path string) ([]byte, error) {
	key, err := os.ReadFile(path)
	if len(key) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key = []byte(rand.Text())
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = f.Write(key)
	return key, errors.Join(err, f.Close())
}

// replay rebuilds the state from a file's lines. It returns the size of the
// file without a torn last line, and whether that much ends in a line break.
func (j *Journal) replay(r io.Reader) (size int64, terminated bool, err error) {
	j.ids, j.unknown = map[string]*entry{}, map[int]*entry{}
	lines := bufio.NewReader(r)
	isJournal := false
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, false, err
		}
		_, err = lines.Peek(1)
		last := errors.Is(err, io.EOF)
		if text := bytes.Trim(line, " \t\r\n\ufeff"); len(text) > 0 {
			if last && !json.Valid(text) && (isJournal || startsLikeRecord(text)) {
				return size, true, nil
			}
			// Skipping a damaged line could let its request act twice.
			if err := j.apply(text); err != nil {
				return 0, false, fmt.Errorf("line %d %w; mend the line, or start a new file", number, err)
			}
			isJournal = true
		}
		size += int64(len(line))
		if last {
			return size, len(line) == 0 || line[len(line)-1] == '\n', nil
		}
	}
}

// startsLikeRecord tells a torn first line from some other file, which must not
// be truncated. A power cut can leave zeros in place of the data.
func startsLikeRecord(text []byte) bool {
	start := []byte(`{"v":`)
	text = bytes.TrimRight(text, "\x00")
	return bytes.HasPrefix(text, start) || bytes.HasPrefix(start, text)
}

func (j *Journal) apply(line []byte) error {
	var r record
	err := json.Unmarshal(line, &r)
	if r.Version > formatVersion {
		return fmt.Errorf("has format version %d, which needs a newer axdrive", r.Version)
	}
	if err != nil || r.Version != formatVersion {
		return errors.New("is not a journal record")
	}
	j.seq = max(j.seq, r.Seq)
	switch e := j.unknown[r.Seq]; r.Event {
	case eventBegin:
		e = &entry{call: Call{ID: r.ID, Tool: r.Tool, Tab: r.Tab, Target: r.Target}, seq: r.Seq, digest: r.Digest}
		j.unknown[r.Seq] = e
		if r.ID != "" {
			j.ids[r.ID] = e
		}
	case eventFinish:
		delete(j.unknown, r.Seq)
		if e != nil { // Its beginning may have been trimmed off the file.
			e.outcome = &Outcome{Text: r.Result, Failed: r.Failed}
			j.remember(e)
		}
	case eventAcknowledge:
		delete(j.unknown, r.Seq)
	case eventRead, eventRefused:
	default:
		return fmt.Errorf("has the unknown event %q", r.Event)
	}
	return nil
}

// A journalFile appends records. A nil one discards them.
type journalFile struct {
	f   *os.File
	err error // After a failed write no line may follow, so that a torn one stays last.
}

func (w *journalFile) write(r record) error {
	if w == nil {
		return nil
	}
	if w.err == nil {
		encoder := json.NewEncoder(w.f)
		encoder.SetEscapeHTML(false)
		// Nothing depends on the record of a read, so it waits for the next sync.
		if w.err = encoder.Encode(r); w.err == nil && r.Event != eventRead {
			w.err = w.f.Sync()
		}
	}
	if w.err != nil {
		return fmt.Errorf("writing the journal: %w", w.err)
	}
	return nil
}

func (w *journalFile) close() error {
	if w == nil || errors.Is(w.err, os.ErrClosed) {
		return nil
	}
	w.err = os.ErrClosed
	return errors.Join(w.f.Sync(), w.f.Close())
}
