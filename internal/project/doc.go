// Package project has only tests. They hold the repository to what it says of
// itself: the docs' code compiles, their links lead somewhere, and imports
// follow the layers of docs/architecture.md.
package project
