api.captureView = () => ({ Width: innerWidth, Height: innerHeight, Ratio: devicePixelRatio, Scroll: { X: scrollX, Y: scrollY } });
