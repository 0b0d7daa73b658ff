// Package a11y reads a page as a tree of roles, names and text, in few tokens.
//
// [Take] returns what a caller reads: one line for each thing, with a ref on
// those that can be acted on. [Resolve] turns a ref back into its element, and
// refuses if the element is no longer what was shown. [Capture] and [Diff] tell
// what an action changed.
//
// Reading goes through frames and shadow roots, runs where the page cannot see
// it, and never returns the value of a secret field. Functions are safe for
// concurrent use; one Snapshot is not, since showing its nodes gives them refs.
package a11y
