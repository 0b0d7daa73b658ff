package screenshot

import (
	"testing"

	"github.com/axdrive/axdrive/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func TestViewport(t *testing.T) {
	images, err := Capture(chrometest.Context(t), chrometest.Page(t, "hello"), nil)
	chrometest.Must(t, err)
	if images[0].Width != 1280 {
		t.Errorf("the image is %d wide", images[0].Width)
	}
}
