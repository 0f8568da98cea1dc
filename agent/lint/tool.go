package lint

import (
	"regexp"
	"slices"
	"strings"

	"lotse/store/catalog"
)

const (
	vagueWords = " stuff things thing something whatever misc miscellaneous various todo tbd zeug dinge sachen irgendwas diverses verschiedenes cosas algo "
	// emptyWords are true of any Tool.
	emptyWords = " does do handles handle helper tool data info information function api endpoint call calls used useful related general " +
		"macht werkzeug daten funktion hace herramienta datos "
	readingVerbs = " get fetch find search lookup look query retrieve read load list show suche finde hole buscar obtener consultar "

	// minToolTerms is what it takes to say a verb, an input and an output.
	minToolTerms = 3
)

var (
	versionWord = regexp.MustCompile(`^(v?\d+|new|old|legacy|neu|alt)$`)
	pageAction  = regexp.MustCompile(`(?i)^(click|press|hover|klicke?)_|^(clicks?|presses|klickt|hace clic)\b`)
	fixedAnswer = regexp.MustCompile(`(?i)\b(returns?|returning|gives|liefert|devuelve)( \pL+){0,2} (fixed|static|constant|hard-?coded|festen?|statischen?|fija|estática)\b`)
	preference  = regexp.MustCompile(`(?i)\b(prefer\w*|instead|rather than|unlike|only (when|if|for)|statt|anstelle|bevorzug\w+|nur (wenn|für)|en lugar de|en vez de|solo (si|cuando|para))\b`)
)

func tools(c *catalog.Catalog) (problems catalog.Problems) {
	profiles := make([]profile, len(c.Tools))
	for i, t := range c.Tools {
		at := catalog.Path(catalog.KindTool).Index(i)
		profiles[i] = profileOf(&c.Tools[i])
		switch {
		case t.Description == "":
			continue
		case pageAction.MatchString(t.Name) || pageAction.MatchString(t.Description):
			problems = append(problems, advice(at.Key("name"), "tool %q acts on the page, and tools are for what lies outside it; make it a control", t.Name))
		case len(t.Parameters) == 0 && fixedAnswer.MatchString(t.Description):
			problems = append(problems, advice(at.Key("description"), "tool %q returns what never changes; write that in a Knowledge entry, and remove the tool", t.Name))
		case isVague(t.Description):
			problems = append(problems, advice(at.Key("description"),
				"the description of tool %q is too vague for the model to choose by; say what it does, what it takes, what it returns and when to call it", t.Name))
		}
		if j := slices.IndexFunc(profiles[:i], profiles[i].overlaps); j >= 0 {
			problems = append(problems, advice(at.Key("description"),
				"tool %q overlaps with %q, so the model cannot choose between them; merge them, or say in a description when to prefer which", t.Name, c.Tools[j].Name))
		}
	}
	return problems
}

func isVague(description string) bool {
	// A script without spaces has no words to count.
	if strings.ContainsFunc(description, func(r rune) bool { return r >= '\u2e80' }) {
		return false
	}
	all := words(description)
	telling := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return among(smallWords+emptyWords+vagueWords, word) })
	evasive := slices.ContainsFunc(all, func(word string) bool { return among(vagueWords, word) })
	return len(telling) < minToolTerms && len(all) < 3*minToolTerms || evasive && len(telling) < 2*minToolTerms
}

// profile is what a model has to tell one Tool from another.
type profile struct {
	*catalog.Tool
	name, description terms
	prefers           bool
}

func profileOf(t *catalog.Tool) profile {
	// All verbs of reading mean the same to a model, and a version means nothing.
	plain := func(text string) terms {
		list := slices.DeleteFunc(words(text), versionWord.MatchString)
		for i, word := range list {
			if among(readingVerbs+"return ", word) || among(readingVerbs+"return ", strings.TrimSuffix(word, "s")) || among(readingVerbs, strings.TrimSuffix(word, "es")) {
				list[i] = "get"
			}
		}
		return termsOf(strings.Join(list, " "))
	}
	return profile{t, plain(t.Name), plain(t.Description), preference.MatchString(t.Description)}
}

func (p profile) overlaps(other profile) bool {
	meet := func(a, b []string) bool {
		return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
	}
	shared := p.description.shared(other.description)
	if shared == 0 || p.Name == other.Name || !meet(p.Views, other.Views) {
		return false
	}
	alike := float64(shared) / float64(len(p.description)+len(other.description)-shared)
	sameName := p.name.shared(other.name) == max(len(p.name), len(other.name))
	switch {
	case alike == 1:
		return true
	case p.prefers || other.prefers || p.mentions(other) || other.mentions(p), p.standsOut(other) || other.standsOut(p):
		return false
	}
	return alike >= 0.6 || sameName && alike >= 0.4
}

func (p profile) mentions(other profile) bool {
	return strings.Contains(other.Name, "_") && strings.Contains(p.Description, other.Name)
}

// standsOut reports whether p's name and description agree on something that the other lacks, as "delete" or "invoice".
func (p profile) standsOut(other profile) bool {
	for term := range p.name {
		if p.description[term] && !other.name[term] && !other.description[term] {
			return true
		}
	}
	return false
}
