package mask

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// group is digits with nothing between them.
type group struct {
	start, end int
	digits     string
	// gap is what stands between it and the group before.
	gap string
}

// number is groups that belong together, as far as their punctuation shows.
type number []group

// numbers yields each longest series of groups whose gaps are made of those characters.
func numbers(text, gaps string) iter.Seq[number] {
	return func(yield func(number) bool) {
		var n number
		for i := 0; i < len(text); i++ {
			if !isDigit(text[i]) {
				continue
			}
			g := group{start: i}
			for isDigit(byteAt(text, i)) {
				i++
			}
			g.end, g.digits = i, text[g.start:i]
			if len(n) > 0 {
				g.gap = text[n[len(n)-1].end:g.start]
				if len(g.gap) > 4 || strings.Trim(g.gap, gaps) != "" || strings.Contains(g.gap, ". ") {
					if !yield(n) {
						return
					}
					n, g.gap = nil, ""
				}
			}
			n = append(n, g)
		}
		if len(n) > 0 {
			yield(n)
		}
	}
}

func (n number) start() int { return n[0].start }
func (n number) end() int   { return n[len(n)-1].end }

func (n number) count() (digits int) {
	for _, g := range n {
		digits += len(g.digits)
	}
	return digits
}

func (n number) digits() string {
	var b strings.Builder
	for _, g := range n {
		b.WriteString(g.digits)
	}
	return b.String()
}

// shape is the lengths of the groups, such as "3 3 4".
func (n number) shape() string {
	lengths := make([]string, len(n))
	for i, g := range n {
		lengths[i] = strconv.Itoa(len(g.digits))
	}
	return strings.Join(lengths, " ")
}

// joinedBy reports whether there are several groups, with that gap between all.
func (n number) joinedBy(gap string) bool {
	return len(n) > 1 && n[1:].all(func(g group) bool { return g.gap == gap })
}

func (n number) all(is func(group) bool) bool {
	return !slices.ContainsFunc(n, func(g group) bool { return !is(g) })
}

// thousands reports whether it is grouped as an amount is.
func (n number) thousands() bool {
	return len(n) > 1 && len(n[0].digits) <= 3 && n[0].digits[0] != '0' && n[1:].all(func(g group) bool { return len(g.digits) == 3 })
}

// within reports whether the group has at most two digits, and a value in that range.
func (g group) within(low, high int) bool {
	value, _ := strconv.Atoi(g.digits)
	return len(g.digits) <= 2 && low <= value && value <= high
}

func isYear(digits string) bool {
	return len(digits) == 4 && digits >= "1900" && digits < "2100"
}

// dateLength says how many groups from the i-th on are a date or a time, if any are.
func (n number) dateLength(i int) int {
	if i+1 >= len(n) {
		return 0
	}
	gap, length := n[i+1].gap, 2
	for length < 4 && i+length < len(n) && n[i+length].gap == gap {
		length++
	}
	a, b := n[i], n[i+1]
	dayAndMonth := a.within(1, 31) && b.within(1, 12) || a.within(1, 12) && b.within(1, 31)
	switch {
	case gap == " ":
		if i == 0 && length >= 3 && dayAndMonth && isYear(n[2].digits) {
			return 3
		}
	case len(gap) != 1 || !oneOf(gap[0], "./-"):
	case length >= 3 && (dayAndMonth && isYear(n[i+2].digits) || isYear(a.digits) && b.within(1, 12) && n[i+2].within(1, 31)):
		return 3
	case i > 0 && a.gap == gap:
	case length == 3 && dayAndMonth && len(n[i+2].digits) == 2:
		return 3
	case length == 2 && (a.within(1, 12) && isYear(b.digits) && (i == 0 || gap != "-") || i == 0 && isYear(a.digits) && isYear(b.digits)):
		return 2
	case length == 2 && gap == "." && a.within(0, 31) && len(b.digits) == 2 && b.within(0, 59):
		return 2
	}
	return 0
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(byte(r)) {
			return r
		}
		return -1
	}, text)
}
