// Package mask keeps structured personal data from a third-party provider: it finds
// emails, phone numbers, card numbers, IBANs and street addresses, sends placeholders
// in their stead, and puts the values back into the reply.
//
// Every rule looks at a bounded stretch of text around a digit or an @, so the time
// grows with the length of the text and no faster.
package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The kinds of data, as placeholders name them. An address has up to three, since a form has a field for each.
const (
	kindEmail    = "EMAIL"
	kindPhone    = "PHONE"
	kindCard     = "CARD"
	kindIBAN     = "IBAN"
	kindAddress  = "ADDRESS"
	kindPostcode = "POSTCODE"
	kindTown     = "TOWN"
	// kindPart is one word of a value.
	kindPart = "PART"
)

// maxPlaceGap is the most bytes between two parts of an address.
const maxPlaceGap = 10

// isPlace is true for what is nobody's address by itself.
func isPlace(kind string) bool { return kind == kindPostcode || kind == kindTown }

// Pattern is a kind of data that the operator adds.
type Pattern struct {
	// Name is made of letters, digits and underscores.
	Name string
	// Match masks its group named value, if it has one, and else all that it matches.
	Match *regexp.Regexp
}

// Rules are the operator's additions. The zero value finds the built-in kinds.
type Rules struct {
	Patterns []Pattern
	// Except are values that stay, however they are spaced and punctuated.
	Except []string
	// ExceptPatterns let a value stay that they match as a whole.
	ExceptPatterns []*regexp.Regexp
}

// Masker is safe for concurrent use.
type Masker struct {
	patterns    []Pattern
	except      map[string]bool
	exceptWhole []*regexp.Regexp
	// placeholder matches one as a model may write it, and unfinished the end of a text that may grow into one.
	placeholder, unfinished *regexp.Regexp
}

// New makes a Masker.
func New(r Rules) *Masker {
	m := &Masker{except: map[string]bool{}}
	kinds := []string{kindEmail, kindPhone, kindCard, kindIBAN, kindAddress, kindPostcode, kindTown, kindPart}
	for _, p := range r.Patterns {
		p.Name = strings.ToUpper(p.Name)
		m.patterns, kinds = append(m.patterns, p), append(kinds, p.Name)
	}
	for _, value := range r.Except {
		m.except[essence(value)] = true
	}
	for _, p := range r.ExceptPatterns {
		m.exceptWhole = append(m.exceptWhole, regexp.MustCompile(`^(?:`+p.String()+`)$`))
	}
	m.placeholder, m.unfinished = placeholderPatterns(kinds)
	return m
}

// span is a stretch of text, in bytes.
type span struct {
	start, end int
	kind       string
}

// find returns what the rules find in a text, in order and without overlaps.
func (m *Masker) find(text string, f folded) []span {
	var found []span
	for _, p := range m.patterns {
		group := max(p.Match.SubexpIndex("value"), 0)
		for _, at := range p.Match.FindAllStringSubmatchIndex(text, -1) {
			if start, end := at[2*group], at[2*group+1]; start < end && !m.excepts(text[start:end]) {
				found = append(found, span{start, end, p.Name})
			}
		}
	}
	// The surer a rule, the earlier it claims its text.
	rest := f.text
	for _, rule := range []func(string) []span{findEmails, findIBANs, findCards, findAddressesBesidePhones, findPhones} {
		spans := rule(rest)
		var j int
		for i := 0; i < len(spans); i = j {
			// An exception for a street holds for the postcode, the town and the region after it.
			for j = i + 1; j < len(spans) && isPlace(spans[j].kind) && spans[j].start-spans[j-1].end <= maxPlaceGap; {
				j++
			}
			if slices.ContainsFunc(spans[i:min(j, i+maxPlaces+2)], func(last span) bool {
				return m.excepts(f.source(span{spans[i].start, last.end, ""}).in(text))
			}) {
				continue
			}
			for _, s := range spans[i:j] {
				found = append(found, f.source(s))
			}
		}
		rest = blank(rest, spans)
	}
	return merge(found)
}

func (s span) in(text string) string { return text[s.start:s.end] }

func (m *Masker) excepts(value string) bool {
	return len(m.except) > 0 && m.except[essence(value)] ||
		slices.ContainsFunc(m.exceptWhole, func(p *regexp.Regexp) bool { return p.MatchString(unescape(value)) })
}

// essence is a value without case, spacing and, but for an email, punctuation.
func essence(value string) string {
	plain := strings.ToLower(unescape(value))
	if strings.Contains(plain, "@") {
		return strings.TrimSpace(plain)
	}
	return strings.Map(func(r rune) rune {
		if isWord(byte(r)) {
			return r
		}
		return -1
	}, fold(plain).text)
}

// merge joins spans that overlap, so that no part of either is left.
func merge(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, s := range spans {
		if n := len(merged); n > 0 && s.start < merged[n-1].end {
			merged[n-1].end = max(merged[n-1].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// blank hides spans from later rules.
func blank(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	b := []byte(text)
	for _, s := range spans {
		clear(b[s.start:s.end])
	}
	return string(b)
}

func replace(text string, spans []span, with func(span) string) string {
	var b strings.Builder
	done := 0
	for _, s := range spans {
		b.WriteString(text[done:s.start])
		b.WriteString(with(s))
		done = s.end
	}
	return b.String() + text[done:]
}
