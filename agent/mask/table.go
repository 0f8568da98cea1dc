package mask

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// An id is three pairs of these, such as K3F9A2: no word, and with no two signs that look alike.
	idLetters = "ACDEFGHJKMNPQRTUVWXY"
	idDigits  = "23456789"

	// A value is looked for elsewhere if it has between these many bytes.
	minKnown, maxKnown = 5, 200
	minPart            = 3
)

// table holds the placeholders of one request. Nothing is stored between requests: a
// placeholder is a keyed digest of the conversation and the value, so it comes out the
// same after a restart, and tells nothing to whoever lacks the key.
type table struct {
	*Masker
	key      []byte
	scope    string
	verbatim []string

	// entries are by id.
	entries map[string]entry
	// known are the folded values that were found anywhere, with their kinds; lengths lists them by their beginnings.
	known   map[string]string
	lengths map[string][]int
	found   map[string][]span
	// parts are the words of the question's values, with their kinds.
	parts map[string]string
}

type entry struct{ kind, value string }

func (m *Masker) newTable(key []byte, scope string) *table {
	return &table{
		Masker: m, key: key, scope: scope,
		entries: map[string]entry{}, known: map[string]string{}, lengths: map[string][]int{}, found: map[string][]span{},
	}
}

// Text masks a text that stands alone. Under one key, a value always gets the same placeholder.
func (m *Masker) Text(key []byte, text string) string {
	t := m.newTable(key, "")
	return t.mask(t.learn(text))
}

// learn notes what the rules find in a text, so that it is masked in all others too:
// "Tel. 555-0134" on the page gives away the bare 555-0134 in an answer.
func (t *table) learn(text string) string {
	if _, seen := t.found[text]; !seen {
		t.found[text] = t.find(text, fold(text))
		for _, s := range t.found[text] {
			t.know(s.in(text), s.kind)
		}
	}
	return text
}

func (t *table) know(value, kind string) {
	plain := fold(value).text
	if len(plain) < minKnown || len(plain) > maxKnown || isPlace(kind) || t.known[plain] != "" {
		return
	}
	t.known[plain] = kind
	if lengths := t.lengths[plain[:minKnown]]; !slices.Contains(lengths, len(plain)) {
		t.lengths[plain[:minKnown]] = append(lengths, len(plain))
	}
}

// knowParts has each telling word of a text's values masked from now on.
func (t *table) knowParts(text string) {
	t.parts = map[string]string{}
	for _, s := range t.spans(text) {
		value := s.in(text)
		if s.kind == kindEmail {
			value = value[:max(strings.LastIndexByte(value, '.'), 0)]
		}
		for _, w := range anyWord.FindAllString(value, -1) {
			plain := strings.ToLower(fold(w).text)
			switch {
			case len(plain) < minPart || germanTypes.has(plain) || spanishSure.has(plain) || englishSure.has(plain) || prose.has(plain) || particles.has(plain):
			case w == s.in(text):
				t.parts[w] = s.kind
			default:
				t.parts[w] = kindPart
			}
		}
	}
}

var anyWord = regexp.MustCompile(`[\pL\pM\d]+`)

// spans returns all that is to be masked in a text that has been learnt.
func (t *table) spans(text string) []span {
	spans := slices.Clone(t.found[text])
	if len(t.known) > 0 {
		f := fold(text)
		for i := 0; i+minKnown <= len(f.text); i++ {
			if isWord(byteAt(f.text, i-1)) && isWord(f.text[i]) {
				continue
			}
			for _, n := range t.lengths[f.text[i:i+minKnown]] {
				if kind := t.known[after(f.text, i, n)]; kind != "" && i+n <= len(f.text) && !isWord(byteAt(f.text, i+n)) {
					spans = append(spans, f.source(span{i, i + n, kind}))
				}
			}
		}
	}
	if len(t.parts) > 0 {
		for _, at := range anyWord.FindAllStringIndex(text, -1) {
			if kind := t.parts[text[at[0]:at[1]]]; kind != "" {
				spans = append(spans, span{at[0], at[1], kind})
			}
		}
	}
	spans = merge(spans)
	for _, own := range t.verbatim {
		spans = outside(spans, text, own)
	}
	return spans
}

// outside drops the spans that lie wholly in an occurrence of own.
func outside(spans []span, text, own string) []span {
	if own == "" || !strings.Contains(text, own) {
		return spans
	}
	return slices.DeleteFunc(spans, func(s span) bool {
		from, to := max(s.end-len(own), 0), min(s.start+len(own), len(text))
		return from < to && strings.Contains(text[from:to], own)
	})
}

// mask files a value as a person would type it, though it stood in a URL or in JSON.
func (t *table) mask(text string) string {
	return replace(text, t.spans(text), func(s span) string { return t.placeholderFor(s.kind, unescape(s.in(text))) })
}

// maskExactly is for a name that has to come back byte for byte.
func (t *table) maskExactly(text string) string {
	return replace(text, t.spans(text), func(s span) string { return t.placeholderFor(s.kind, s.in(text)) })
}

func (t *table) placeholderFor(kind, value string) string {
	for attempt := 0; ; attempt++ {
		mac := hmac.New(sha256.New, t.key)
		fmt.Fprintf(mac, "%d %q %q", attempt, t.scope, value)
		id := mac.Sum(nil)[:6]
		for i := range id {
			signs := []string{idLetters, idDigits}[i%2]
			id[i] = signs[int(id[i])%len(signs)]
		}
		e, taken := t.entries[string(id)]
		if !taken {
			e = entry{kind, value}
			t.entries[string(id)] = e
		}
		if e.value == value {
			return e.kind + "_" + string(id)
		}
	}
}
