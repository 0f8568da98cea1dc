package support

import (
	"math"
	"slices"
	"strings"
)

// A dimension is what a figure measures. words/measures.txt has further ones.
type dimension string

const (
	plainNumber dimension = ""
	money       dimension = "money"
	duration    dimension = "duration"
	clock       dimension = "clock"
	date        dimension = "date"
	code        dimension = "code"
	share       dimension = "share"
)

// hour is in seconds. Written "h" or "horas", it may also be a time of day.
const hour = 3600

// A figure is an amount, time, date or code.
type figure struct {
	Span
	dimension dimension
	name      string    // a currency, a kind of day, the code itself, or a plain number's digits
	written   []float64 // as written; several when "1.500" or "4:00" can be read in two ways
	factor    float64   // to the base unit of the dimension
	date      [3]int    // day, month, year; 0 when left out
	soft      bool      // may be a turn of phrase: "a year", "first"
	counts    *word     // what a plain number counts
	bound     int       // +1 for "at most", -1 for "at least"
	clause    int
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Max(math.Abs(a), math.Abs(b)) }

func (f *figure) value() float64 { return f.written[0] * f.factor }

func (f *figure) hasValue(v, factor float64) bool {
	return slices.ContainsFunc(f.written, func(w float64) bool { return near(w*factor, v) })
}

func (f *figure) isHalf() bool {
	return f.dimension == share && f.value() == 50 || f.dimension == plainNumber && f.soft && f.value() == 0.5
}

// statedBy reports whether source, a figure of a source, states f.
func (f *figure) statedBy(source *figure) bool {
	switch {
	case f.dimension == code:
		return source.dimension == code && sameCode(f.name, source.name)
	case f.dimension == date && source.dimension == date:
		return sameDate(f.date, source.date) || f.name == "/" && sameDate([3]int{f.date[1], f.date[0], f.date[2]}, source.date)
	case f.dimension == date:
		return false
	case f.dimension == source.dimension:
		return (f.name == source.name || f.dimension == plainNumber || f.name == "" || source.name == "") &&
			slices.ContainsFunc(f.written, func(w float64) bool { return source.hasValue(w*f.factor, source.factor) })
	case f.isHalf() && source.isHalf():
		return true
	case f.dimension == duration && f.factor == hour && source.dimension == clock && f.name == "h",
		f.dimension == clock && source.factor == hour && source.name == "h":
		return slices.ContainsFunc(f.written, func(w float64) bool { return source.hasValue(w, 1) })
	case f.dimension == plainNumber && source.dimension == clock:
		return f.counts == nil && (source.hasValue(f.value(), 1) || source.hasValue(f.value()+12, 1))
	case f.dimension == plainNumber && source.dimension == date:
		return f.counts == nil && f.hasValue(float64(source.date[0]), 1) || source.date[2] > 0 && f.hasValue(float64(source.date[2]), 1)
	case f.dimension == plainNumber && source.dimension == code:
		return !f.soft && len(f.name) > 1 && strings.HasSuffix(digitsOf(source.name), f.name) && (len(f.name) > 3 || digitsOf(source.name) == f.name)
	case f.dimension == plainNumber && f.counts == nil, source.dimension == plainNumber && source.counts == nil && !source.soft:
		// One side leaves its unit to the context, as a table's cell does.
		return slices.ContainsFunc(f.written, func(w float64) bool { return source.hasValue(w, 1) })
	}
	return false
}

// comparable reports whether two figures could fill the same blank.
func (x *lexicon) comparable(f, g *figure) bool {
	switch {
	case f.dimension != g.dimension:
		return false
	case f.dimension == code:
		return codeShape(f.name) == codeShape(g.name)
	case f.dimension == plainNumber && f.counts != nil && g.counts != nil:
		return x.likeness(f.counts, g.counts) > 0
	case f.dimension == plainNumber:
		return f.counts == nil && g.counts == nil
	}
	return true
}

func codeShape(name string) int {
	switch {
	case strings.Contains(name, "@"):
		return 1
	case strings.Contains(name, "."):
		return 2
	case digitsOf(name) == name:
		return 3
	}
	return 0
}

func sameCode(said, source string) bool {
	if codeShape(said) == 3 && codeShape(source) == 3 {
		// With or without the country's prefix and the trunk zero.
		a, b := strings.TrimLeft(said, "0"), strings.TrimLeft(source, "0")
		return a == b || min(len(a), len(b)) >= 7 && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
	}
	return said == source || codeShape(said) == 2 && (strings.HasPrefix(source, said+"/") || strings.HasSuffix(source, "@"+said))
}

func sameDate(said, source [3]int) bool {
	for i := range said {
		if said[i] != 0 && said[i] != source[i] {
			return false
		}
	}
	return true
}

// codeName drops what may differ between two spellings of one code.
func codeName(folded string) string {
	if strings.ContainsAny(folded, "@.") {
		for _, prefix := range []string{"https://", "http://", "www."} {
			folded = strings.TrimPrefix(folded, prefix)
		}
		return strings.TrimSuffix(folded, "/")
	}
	return strings.Map(func(r rune) rune {
		if wordRune(r) {
			return r
		}
		return -1
	}, folded)
}

// stated reports whether any of figures states f.
func stated(f *figure, figures []figure) bool {
	for i := range figures {
		if f.statedBy(&figures[i]) {
			return true
		}
	}
	return false
}
