// Package screenshot takes pictures of a page that a model can aim with.
//
// [Capture] returns images within a token [Budget], with secrets painted over.
// Each [Image] maps its pixels back to the page, whatever the pixel ratio,
// browser zoom, pinch and scroll position. A [Recorder] turns a run of images
// into an animated GIF.
package screenshot
