package browser

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// hasScheme does not take the host of host:port for one.
var hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z\d+.-]*:(\D|$|\d+[^\d/?#])`)

// Address completes an address as people type it. Without a scheme it gets
// https, or http if it names this computer or an IP address.
func Address(text string) (string, error) {
	text = strings.TrimSpace(text)
	if hasScheme.MatchString(text) {
		return text, nil
	}
	text = strings.TrimPrefix(text, "//")
	authority, _, _ := strings.Cut(text, "/")
	u, err := url.Parse("//" + authority)
	if err != nil || u.Hostname() == "" {
		return "", errors.New("not a web address; give a whole one, such as https://example.com/page")
	}
	if host := strings.ToLower(u.Hostname()); net.ParseIP(host) != nil || strings.HasSuffix("."+host, ".localhost") {
		return "http://" + text, nil
	}
	return "https://" + text, nil
}

// webOrigin returns the origin of an http or https address as Chrome writes it, or "".
func webOrigin(address string) string {
	// Only the start is parsed: Chrome takes paths that net/url does not.
	scheme, rest, _ := strings.Cut(address, "://")
	u, err := url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	host := strings.ToLower(strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]))
	if ascii, err := idna.ToASCII(host); err == nil {
		host = ascii
	}
	return u.Scheme + "://" + host
}
