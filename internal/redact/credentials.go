package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// maxNesting bounds the search for an address or a body inside a value.
const maxNesting = 4

var (
	camelHump = regexp.MustCompile(`([a-z])([A-Z0-9])`)
	// Long words count anywhere in a name. Short ones must stand alone, or
	// "author", "shipping" and "passenger" would count.
	credentialName = regexp.MustCompile(`pass(word|wd|phrase|code)|secret|token|credential|authorization|cookie|signature|[cx]srf|` +
		`(api|access|private|subscription|auth|session).?key|sess(ion)?.?id|(card|cc).?num|credit.?card|` +
		`(auth|security|verification|recovery|backup|mfa|one.?time).?code|code.?verifier|saml.?response|` +
		`(^|[^a-z])(pwd?|pass|auth|authentication|pin|t?otp|cv[cv]|csc|ssn|jwt|sig|sid|session|bearer|assertion)($|[^a-z])`)
	// As in browsers, the user information runs to the host's last @.
	userinfo = regexp.MustCompile(`((?:^|:)[/\\]{2})[^/\\?#]*@`)
)

func isCredential(name string) bool {
	// A name that was itself scrubbed may have been "password".
	return strings.Contains(name, Mask) || credentialName.MatchString(strings.ToLower(camelHump.ReplaceAllString(name, "${1}_$2")))
}

// URL returns u without known secrets, user information, or the values of
// parameters named like credentials. The rest stays as it was written, and u
// need not be valid. On a nil Set only known secrets go unscrubbed.
func (s *Set) URL(u string) string { return maskURL(s.String(u), 0) }

func maskURL(u string, depth int) string {
	if strings.Contains(u, "@") {
		u = userinfo.ReplaceAllString(u, "${1}"+Mask+"@")
	}
	start := strings.IndexAny(u, "?#;")
	if start < 0 {
		return u
	}
	return u[:start] + maskParameters(u[start:], depth)
}

// maskParameters masks the credentials among name=value pairs.
func maskParameters(text string, depth int) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "=")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteByte('=')
		name := unescape(before[strings.LastIndexAny(before, "?#&;")+1:])
		// "code" and "key" are credentials in addresses and forms, seldom in JSON.
		secret := isCredential(name) || strings.EqualFold(name, "code") || strings.EqualFold(name, "key")
		var value string
		if secret {
			value = upTo(after, "&#")
		} else {
			value = upTo(after, "&#?;")
			inner := unescape(value)
			secret = depth < maxNesting && maskValue(inner, depth+1) != inner
		}
		text = after[len(value):]
		if secret && value != "" {
			value = Mask
		}
		out.WriteString(value)
	}
}

func upTo(text, stops string) string {
	if end := strings.IndexAny(text, stops); end >= 0 {
		return text[:end]
	}
	return text
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

// Header returns a header's value for showing: Mask if the header carries
// credentials, and otherwise the value scrubbed like an address.
func (s *Set) Header(name, value string) string {
	if isCredential(name) && !strings.HasPrefix(strings.ToLower(name), "access-control-") {
		return Mask
	}
	return s.URL(value)
}
