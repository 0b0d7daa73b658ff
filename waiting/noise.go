package waiting

import (
	"net/url"
	"slices"
	"strings"
)

// noisyHosts serve analytics and advertisements, which no page waits for.
var noisyHosts = strings.Fields(`google-analytics.com analytics.google.com googletagmanager.com googlesyndication.com
	googleadservices.com doubleclick.net adnxs.com adsrvr.org amazon-adsystem.com criteo.com criteo.net taboola.com outbrain.com
	rubiconproject.com pubmatic.com scorecardresearch.com quantserve.com chartbeat.net connect.facebook.net bat.bing.com clarity.ms
	hotjar.com hotjar.io fullstory.com segment.io mixpanel.com amplitude.com heapanalytics.com i.posthog.com plausible.io
	ingest.sentry.io nr-data.net browser-intake-datadoghq.com cloudflareinsights.com ads.linkedin.com analytics.tiktok.com
	mc.yandex.ru hm.baidu.com`)

// isNoise reports whether a request is for a noisy host. On such a company's own site it is not.
func isNoise(address, pageURL string) bool {
	if strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "chrome") {
		return true // not the network, and Chrome may never report an end
	}
	host, pageHost := dottedHost(address), dottedHost(pageURL)
	return slices.ContainsFunc(noisyHosts, func(noisy string) bool {
		return strings.HasSuffix(host, "."+noisy) && !strings.HasSuffix(pageHost, "."+noisy)
	})
}

func dottedHost(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return "." + u.Hostname()
}
