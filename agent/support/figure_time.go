package support

import (
	"regexp"
	"strings"
)

var (
	isoDatePattern = regexp.MustCompile(`^(\d{4})-(\d\d)-(\d\d)$`)
	dayDatePattern = regexp.MustCompile(`^(\d{1,2})([./])(\d{1,2})[./](\d{4}|\d\d)$`)
	clockPattern   = regexp.MustCompile(`^([01]?\d|2[0-4])(?:[:.]([0-5]\d))?(?::00)?$`)
)

// dayAt reads "3", "3.", "3rd" or "third".
func (r figureReader) dayAt(i int) (day, end int) {
	day = max(integer(r.text(i)), int(r.ordinals[r.language][r.text(i)]))
	if day < 1 || day > 31 {
		return 0, i
	}
	if r.is(i+1, "st nd rd th o") || r.language == german && r.is(i+1, ".") {
		return day, i + 2
	}
	return day, i + 1
}

func (r figureReader) dateAt(i int) (figure, int) {
	f := figure{dimension: date}
	if r.tokens[i].kind == tokenNumber && len(r.text(i)) >= 5 {
		if m := isoDatePattern.FindStringSubmatch(r.text(i)); m != nil {
			f.date = [3]int{integer(m[3]), integer(m[2]), integer(m[1])}
			return f, i + 1
		}
		if m := dayDatePattern.FindStringSubmatch(r.text(i)); m != nil {
			f.name, f.date = m[2], [3]int{integer(m[1]), integer(m[3]), integer(m[4])}
			if f.date[2] < 100 {
				f.date[2] += 2000
			}
			return f, i + 1
		}
		if d, m, _ := strings.Cut(r.text(i), "."); r.language == german && r.is(i+1, ".") && r.is(i-1, "am zum vom dem ab bis") && integer(m) >= 1 && integer(m) <= 12 {
			f.date = [3]int{integer(d), integer(m)}
			return f, i + 2
		}
	}
	day, at := r.dayAt(i)
	if day > 0 && r.is(at, "of de") {
		at++
	}
	month := int(r.months[r.language][r.text(at)])
	if month == 0 {
		return f, 0
	}
	// "May" and "mar" are other words too.
	doubtful := len(r.text(at)) == 3 && r.text(at) != "mai" || r.text(at) == "march"
	named := r.tokens[at].capital() && at > 0
	end := at + 1
	if day == 0 && r.language == english {
		day, end = r.dayAt(end)
	}
	year := end
	if r.is(year, ", de del") {
		year++
	}
	f.date = [3]int{day, month}
	if y := integer(r.text(year)); y >= 1000 && y < 2200 {
		f.date[2], end = y, year+1
	}
	if doubtful && !named && f.date[2] == 0 && (day == 0 || !r.tokens[at].capital()) {
		return f, 0
	}
	return f, end
}

func (r figureReader) clockAt(i int) (figure, int) {
	f := figure{dimension: clock, factor: 1}
	if r.is(i, "noon midday mediodia mittag") {
		f.written, f.soft = []float64{12}, true
		return f, i + 1
	}
	hour, minutes := r.numbers[r.language][r.text(i)], 0.0
	if r.tokens[i].kind == tokenNumber {
		m := clockPattern.FindStringSubmatch(r.text(i))
		if m == nil {
			return f, 0
		}
		hour, minutes = float64(integer(m[1])), float64(integer(m[2]))/60
	} else if hour < 1 || hour > 12 {
		return f, 0
	}
	half, end := "", i+1
	switch {
	case r.is(end, "pm") || r.is(end, "am") && r.language != german:
		half, end = r.text(end)[:1], end+1
	case r.is(end, "a p") && r.is(end+1, ".") && r.is(end+2, "m"):
		half, end = r.text(end), end+3
	case r.is(end, "de in") && r.is(end+1, "la the") && r.is(end+2, "manana morning"):
		half, end = "a", end+3
	case r.is(end, "de in") && r.is(end+1, "la the") && r.is(end+2, "tarde noche afternoon evening"):
		half, end = "p", end+3
	case r.is(end, "uhr o'clock") || r.is(end, "h horas") && (strings.Contains(r.text(i), ":") || r.is(i-1, "las") && r.is(i-2, "a hasta desde")):
		end++
	case !strings.Contains(r.text(i), ":"):
		return f, 0
	}
	switch {
	case half == "p" && hour < 12:
		hour += 12
	case half == "a" && hour == 12:
		hour = 0
	}
	f.written = []float64{hour + minutes}
	if half == "" && hour < 12 && r.text(i)[0] != '0' {
		f.written = append(f.written, hour+12+minutes)
	}
	return f, end
}
