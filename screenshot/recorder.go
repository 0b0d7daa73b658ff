package screenshot

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"io"
	"math"
	"os"
	"sync"
	"time"
)

// ErrNoFrames means that a Recorder was closed with nothing to show.
var ErrNoFrames = errors.New("nothing was recorded")

// Frame is one step of a recording.
type Frame struct {
	Image *Image
	// Caption is cut to one line. The font has Latin, Greek and Cyrillic; other
	// text shows as "[…]". It is drawn as given, so it must hold no secret.
	Caption string
	// Click gets a ring, and Drag is drawn as an arrow. Both are in viewport
	// coordinates, or in pixels if the Image has no Area.
	Click *Point
	Drag  []Point
}

// RecorderOptions configure a Recorder. A nil *RecorderOptions means the defaults.
type RecorderOptions struct {
	// Width is the most that the GIF may have, from 320 to 4096; 960 by default.
	// The first frame sets its shape, and later ones are fitted in.
	Width int
	// Delay is how long a frame shows; 1.2 s by default. The last shows twice as long.
	Delay time.Duration
}

// Recorder makes a looping GIF, with one frame for each step.
//
// It holds one frame in memory however long the run. The rest wait in a
// temporary file, since the progress bar needs their number. It is safe for
// concurrent use, and must be closed.
type Recorder struct {
	out   io.Writer
	width int
	delay int // in hundredths of a second

	mu     sync.Mutex
	err    error // set for good once it is closed or its file has failed
	spool  *os.File
	frames int
	shown  *image.RGBA // what a viewer sees after the frames so far
}

// NewRecorder returns a Recorder that writes to w when it is closed.
func NewRecorder(w io.Writer, opts *RecorderOptions) *Recorder {
	opts = cmp.Or(opts, &RecorderOptions{})
	delay := cmp.Or(opts.Delay, 1200*time.Millisecond) / (10 * time.Millisecond)
	return &Recorder{
		out:   w,
		width: max(narrowestGIF, min(cmp.Or(opts.Width, 960), 4096)),
		delay: int(max(2, min(delay, math.MaxUint16/2))), // viewers slow down anything under 2
	}
}

// Add appends a frame. If its image is unusable, the recording goes on without it.
func (r *Recorder) Add(frame Frame) error {
	if frame.Image == nil {
		return errors.New("a frame of a recording needs an image")
	}
	picture, err := decodeFrame(frame.Image.Data)
	if err != nil {
		return fmt.Errorf("the frame's image is not a usable PNG or JPEG: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil && r.spool == nil {
		if r.spool, r.err = os.CreateTemp("", "axdrive-recording-*"); r.err == nil {
			_ = os.Remove(r.spool.Name()) // where an open file can be removed, not even a crash leaves it behind
		}
	}
	if r.err != nil {
		return r.err
	}
	bounds := slideBounds(picture.Bounds().Size(), r.width)
	if r.shown != nil {
		bounds = r.shown.Rect
	} else {
		r.shown = image.NewRGBA(bounds)
	}
	r.frames++
	r.err = gif.Encode(r.spool, changes(r.shown, drawSlide(bounds, picture, frame, r.frames)), nil)
	return r.err
}

func decodeFrame(data []byte) (image.Image, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > edgeLimit {
		return nil, fmt.Errorf("its edges must be from 1 to %d pixels", edgeLimit)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	return picture, err
}

// Close writes the GIF, or nothing and ErrNoFrames. It does not close the writer.
func (r *Recorder) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.err
	if err == nil {
		err = r.write()
	}
	if r.spool != nil {
		_ = r.spool.Close()
		_ = os.Remove(r.spool.Name())
	}
	r.err, r.spool, r.shown = errors.New("the recording is closed"), nil, nil
	return err
}

// write joins the frames. Package gif takes an animation only all at once, so
// each frame is encoded as a GIF of its own, and loses its header and trailer.
func (r *Recorder) write() error {
	if r.frames == 0 {
		return ErrNoFrames
	}
	if _, err := r.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	const trailer, loopForever = ";", "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	header := binary.LittleEndian.AppendUint16([]byte("GIF89a"), uint16(r.shown.Rect.Dx()))
	header = append(binary.LittleEndian.AppendUint16(header, uint16(r.shown.Rect.Dy())), 0, 0, 0)

	in, out := bufio.NewReader(r.spool), bufio.NewWriter(r.out)
	_, _ = out.WriteString(string(header) + loopForever) // a later write or Flush has the error
	var one bytes.Buffer
	for n := 1; n <= r.frames; n++ {
		still, err := gif.DecodeAll(in)
		if err != nil {
			return fmt.Errorf("reading back frame %d: %w", n, err)
		}
		drawProgress(still.Image[0], float64(n)/float64(r.frames))
		delay := r.delay
		if n == r.frames {
			delay *= 2
		}
		one.Reset()
		if err := gif.EncodeAll(&one, &gif.GIF{Image: still.Image, Delay: []int{delay}, Disposal: []byte{gif.DisposalNone}}); err != nil {
			return err
		}
		if _, err := out.Write(one.Bytes()[len(header) : one.Len()-len(trailer)]); err != nil {
			return err
		}
	}
	_, _ = out.WriteString(trailer)
	return out.Flush()
}
