// Package endpoint reads the address of a Chrome.
package endpoint

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// ErrMalformed never quotes the address, which can hold a token.
var ErrMalformed = errors.New("malformed Chrome address: want a port, host:port, or an http, https, ws or wss address")

// Parse turns a port, host:port, or an http, https, ws or wss address into a URL.
func Parse(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.ParseUint(strings.TrimPrefix(address, ":"), 10, 64); err == nil {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	bare := !strings.Contains(address, "://")
	if bare {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || bare && u.Port() == "" {
		return nil, ErrMalformed
	}
	if port, err := strconv.ParseUint(cmp.Or(u.Port(), "80"), 10, 16); err != nil || port == 0 {
		return nil, fmt.Errorf("%w; a port is 1 to 65535", ErrMalformed)
	}
	switch u.Scheme {
	case "http", "https", "ws", "wss":
		return u, nil
	}
	return nil, ErrMalformed
}

// IsLocal reports whether an address is well-formed and on this computer.
func IsLocal(address string) bool {
	u, err := Parse(address)
	return err == nil && (strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback())
}
