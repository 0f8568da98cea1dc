package extract

import (
	"regexp"
	"strconv"
	"strings"
)

// headingStyle matches a style's name or id. Word stores the name in English
// and the id in the author's language, without its accents; other programs translate both.
var headingStyle = regexp.MustCompile(`(?i)^(?:heading|(?:ü|ue|u)?berschrift|t[íi]?tulo|encabezado|titre|titolo|kop|rubrik|overskrift|otsikko|nag[łl]?[óo]?wek|nadpis)[ _]?([1-9])$`)

// styles are by id.
type styles map[string]*element

// chain returns a style's id, and those of the styles it is based on.
func (s styles) chain(id string) (ids []string) {
	for ; id != "" && len(ids) < 20; id = s[id].at("basedOn").value() {
		ids = append(ids, id)
	}
	return ids
}

// property looks in a paragraph, and then in its styles.
func (s styles) property(p *element, names ...string) *element {
	found := p.at("pPr").at(names...)
	for _, id := range s.chain(p.at("pPr", "pStyle").value()) {
		if found == nil {
			found = s[id].at("pPr").at(names...)
		}
	}
	return found
}

func (s styles) name(p *element) string {
	id := p.at("pPr", "pStyle").value()
	if name := s[id].at("name").value(); name != "" {
		id = name
	}
	return strings.ToLower(id)
}

// headingLevel is 0 for body text, whose outline level Word writes as 9.
func (s styles) headingLevel(p *element) int {
	if level := p.at("pPr", "outlineLvl").number(9); level >= 0 && level < 9 {
		return level + 1
	}
	for _, id := range s.chain(p.at("pPr", "pStyle").value()) {
		for _, name := range []string{s[id].at("name").value(), id} {
			if m := headingStyle.FindStringSubmatch(name); m != nil {
				return int(m[1][0] - '0')
			}
		}
		if level := s[id].at("pPr", "outlineLvl").number(-1); level >= 0 {
			return (level + 1) % 10
		}
	}
	return 0
}

const listLevels = 9

// numbering counts as Word does, because the text refers to numbers that the file does not hold.
type numbering struct {
	lists map[string]*list
}

type list struct {
	levels [listLevels]*element
	// counts are shared by the lists of one definition, and are 0 before a level's first item.
	counts *[listLevels]int
	// restarts apply to a level's first item in this list.
	restarts map[int]int
}

func newNumbering(root *element) numbering {
	n, definitions := numbering{lists: map[string]*list{}}, map[string]list{}
	index := func(e *element) int {
		i, _ := strconv.Atoi(e.attribute("ilvl"))
		return min(max(i, 0), listLevels-1)
	}
	for _, definition := range root.all("abstractNum") {
		l := list{counts: new([listLevels]int)}
		for _, level := range definition.all("lvl") {
			l.levels[index(level)] = level
		}
		definitions[definition.attribute("abstractNumId")] = l
	}
	for _, num := range root.all("num") {
		l, ok := definitions[num.at("abstractNumId").value()]
		if !ok {
			continue
		}
		l.restarts = map[int]int{}
		for _, override := range num.all("lvlOverride") {
			if level := override.at("lvl"); level != nil {
				l.levels[index(override)] = level
			}
			if start := override.at("startOverride"); start != nil {
				l.restarts[index(override)] = start.number(1)
			}
		}
		n.lists[num.attribute("numId")] = &l
	}
	return n
}

// next counts an item, and returns its label, which is "" for a bullet.
func (n numbering) next(id string, depth int) string {
	l := n.lists[id]
	if l == nil {
		return ""
	}
	start := func(i int) int { return l.levels[i].at("start").number(1) }
	l.counts[depth]++
	if from, ok := l.restarts[depth]; ok {
		l.counts[depth] = from - start(depth) + 1
		delete(l.restarts, depth)
	}
	clear(l.counts[depth+1:])
	if format := l.levels[depth].at("numFmt").value(); format == "bullet" || format == "none" {
		return ""
	}
	label := l.levels[depth].at("lvlText").value()
	for i := range depth + 1 {
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(start(i)+max(l.counts[i], 1)-1, l.levels[i].at("numFmt").value()))
	}
	return strings.TrimSpace(label)
}

func numeral(n int, format string) string {
	text := strconv.Itoa(n)
	switch {
	case n < 1 || n > 99:
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case strings.HasSuffix(format, "Roman"):
		text = strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[n/10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[n%10]
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
