package mask

import (
	"regexp"
	"strings"
)

const (
	maxLocalPart = 128
	maxDomain    = 255
)

var (
	// atSign also matches the ways in which people hide one from harvesters, or dictate it.
	atSign    = regexp.MustCompile(`(?i)@| @ | ?[(\[{<] ?(?:at|att|arroba|@) ?[)\]}>] ?| (?:at|arroba) `)
	mailHost  = regexp.MustCompile(`(?i)^(?:[a-z0-9][a-z0-9_-]*(?:\.| ?[(\[{<] ?(?:dot|punkt|punto|\.) ?[)\]}>] ?))+(xn--[a-z0-9-]+|[a-z]{2,})`)
	spokenDot = regexp.MustCompile(`(?i)^(?:[a-z0-9][a-z0-9-]*(?: (?:dot|punkt|punto) ))+([a-z]{2,3})\b`)
	// cutHost is what a reader leaves of one where it shortens a text.
	cutHost = regexp.MustCompile(`^[A-Za-z0-9.-]*?()\.\.\.`)
	// A package's version and logo@2x.png look like a host.
	notAHost  = regexp.MustCompile(`^v?\d+\.\d`)
	fileTypes = words("png jpg jpeg gif svg webp avif ico js mjs ts css json html pdf txt service socket")
)

func findEmails(text string) []span {
	var found []span
	done := 0
	for _, at := range atSign.FindAllStringIndex(text, -1) {
		start := at[0]
		for start > max(done, at[0]-maxLocalPart) && (isWord(text[start-1]) || oneOf(text[start-1], "._%+'&-")) {
			start--
		}
		if dots := strings.LastIndex(text[start:at[0]], "..."); dots >= 0 {
			start += dots
		}
		for start < at[0] && !isWord(text[start]) && text[start] != '_' {
			start++
		}
		if start == at[0] && byteAt(text, start-1) == '"' { // "anna schmidt"@example.org
			if n := strings.LastIndexByte(before(text, start-1, 40), '"'); n >= 0 {
				start = max(start-41, 0) + n
			}
		}
		rest, host := after(text, at[1], maxDomain), mailHost
		if strings.EqualFold(text[at[0]:at[1]], " at ") || !mailHost.MatchString(rest) {
			host = spokenDot
		}
		m := host.FindStringSubmatch(rest)
		if m == nil && text[at[0]] == '@' {
			m = cutHost.FindStringSubmatch(rest)
		}
		if start >= done && start < at[0] && m != nil && !notAHost.MatchString(rest) && !fileTypes.has(strings.ToLower(m[1])) {
			done = at[1] + len(m[0])
			found = append(found, span{start, done, kindEmail})
		}
	}
	return found
}
