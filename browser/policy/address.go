package policy

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

var defaultPorts = map[string]uint64{"http": 80, "https": 443}

// An origin is in canonical form. In a rule, its host may start with "*.".
type origin struct {
	scheme, host string
	port         uint64
}

func (o origin) String() string {
	if o.port == defaultPorts[o.scheme] {
		return o.scheme + "://" + o.host
	}
	return fmt.Sprintf("%s://%s:%d", o.scheme, o.host, o.port)
}

func (o origin) covers(other origin) bool {
	suffix, wild := strings.CutPrefix(o.host, "*")
	return o.scheme == other.scheme && o.port == other.port &&
		(o.host == other.host || wild && strings.HasSuffix(other.host, suffix))
}

// An address is an http or https address, split where Chrome would split it.
// net/url would not do: it reads backslashes differently, and rejects paths
// that Chrome loads.
type address struct {
	origin   origin
	userinfo bool
	path     string
}

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostAndPort  = regexp.MustCompile(`^(\[[^\]]*\]|[^:]*)(?::(\d*))?$`)
	hostName     = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	endsInNumber = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
	dropBreaks   = strings.NewReplacer("\t", "", "\r", "", "\n", "")
	// The URL Standard's "domain to ASCII".
	domains = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// splitScheme returns the scheme in lower case, or "", and what follows it.
func splitScheme(text string) (scheme, rest string) {
	text = dropBreaks.Replace(strings.TrimFunc(text, func(r rune) bool { return r <= ' ' }))
	m := schemePrefix.FindStringSubmatch(text)
	if m == nil {
		return "", text
	}
	return strings.ToLower(m[1]), text[len(m[0]):]
}

func withoutQuery(text string) string {
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		return text[:end]
	}
	return text
}

func parseAddress(text string) (address, error) {
	scheme, rest := splitScheme(text)
	rest, absolute := strings.CutPrefix(strings.ReplaceAll(withoutQuery(rest), `\`, "/"), "//")
	if defaultPorts[scheme] == 0 || !absolute {
		return address{}, errors.New("the address must start with https:// or http://")
	}
	authority, path, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	a := address{origin: origin{scheme: scheme, port: defaultPorts[scheme]}, userinfo: at >= 0, path: "/" + path}

	m := hostAndPort.FindStringSubmatch(authority[at+1:])
	var err error
	if m != nil && m[2] != "" {
		a.origin.port, err = strconv.ParseUint(m[2], 10, 16)
	}
	if m == nil || err != nil {
		return address{}, errors.New("the port must be a number up to 65535")
	}
	var ok bool
	if a.origin.host, ok = canonicalHost(m[1]); !ok {
		return address{}, errors.New("the host must be a name, an IPv4 address in four decimal parts, or an IPv6 address in brackets")
	}
	return a, nil
}

// parseDocumentAddress takes a blob: address as that of the origin inside it.
func parseDocumentAddress(text string) (address, error) {
	if scheme, inner := splitScheme(text); scheme == "blob" {
		text = inner
	}
	return parseAddress(text)
}

func canonicalHost(host string) (string, bool) {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		ip, err := netip.ParseAddr(inner)
		return "[" + ip.String() + "]", closed && err == nil && ip.Is6() && ip.Zone() == ""
	}
	host, err := url.PathUnescape(host)
	if err != nil || !utf8.ValidString(host) {
		return "", false
	}
	host, err = domains.ToASCII(host)
	host = strings.TrimSuffix(host, ".")
	if err == nil && endsInNumber.MatchString(host) {
		// Chrome reads 0x7f.1 and 010.0.0.1 as addresses too. They are refused.
		_, err = netip.ParseAddr(host)
	}
	return host, err == nil && hostName.MatchString(host)
}

// segments returns the decoded segments of the path that Chrome would send.
func (a address) segments() []string {
	var out []string
	for segment := range strings.SplitSeq(a.path[1:], "/") {
		switch segment = unescape(segment); segment {
		case ".":
		case "..":
			out = out[:max(len(out)-1, 0)]
		default:
			out = append(out, segment)
		}
	}
	return out
}

var percentEscape = regexp.MustCompile(`%[0-9a-fA-F]{2}`)

// unescape decodes the valid escapes and keeps the others, as servers do.
func unescape(text string) string {
	return percentEscape.ReplaceAllStringFunc(text, func(escape string) string {
		plain, _ := url.PathUnescape(escape)
		return plain
	})
}

var hiddenParent = regexp.MustCompile(`(^|[/\\])\.\.[\x00- ]*($|[/\\;?#\x00])`)

// climbs reports whether a server might take a decoded segment, such as
// "../x", "..;" or "%2e%2e", as a step up that Chrome did not take.
func climbs(segment string) bool {
	for range 4 {
		plain := unescape(segment)
		if plain == segment {
			return hiddenParent.MatchString(plain)
		}
		segment = plain
	}
	return true
}

// describe names an address in a refusal, without the parts that hold secrets.
func describe(text string) string {
	if a, err := parseDocumentAddress(text); err == nil {
		return a.origin.String()
	}
	switch scheme, _ := splitScheme(text); {
	case scheme == "":
		return "an address without a scheme"
	case defaultPorts[scheme] != 0:
		return "a malformed " + scheme + " address"
	default:
		return fmt.Sprintf("a %.30s: address", scheme)
	}
}
