package lint

import (
	"regexp"
	"slices"
	"strings"

	"lotse/store/catalog"
)

// maxRivals bounds the Views that are compared with each other.
const maxRivals = 1000

var (
	variable    = regexp.MustCompile(`([/=]):[^/?&#]+`)
	regexpSigns = regexp.MustCompile(`\\[dw]|\[[^\]]*-[^\]]*\]|\.\+|\([^)]*\|[^)]*\)|\$$`)
	cssString   = regexp.MustCompile(`"[^"]*"|'[^']*'|\\.`)
	notCSS      = regexp.MustCompile(`^\(?/|^(text|xpath|css)=|:(contains|has-text|text|eq|gt|lt)\(|:(visible|hidden|first|last)($|[^-\w])|::|(^|[\s>+~,])[#.]\d|[>+~,]\s*$`)
	neverShown  = regexp.MustCompile(`(^|[\s>+~])(head|title|meta|link|script|style|template)([#.\[:]\S*)?$|\[type=["']?hidden["']?\]\S*$`)
)

// deadViews finds Views that no page can be in.
func deadViews(c *catalog.Catalog) (problems catalog.Problems) {
	for i, v := range c.Views {
		at := catalog.Path(catalog.KindView).Index(i)
		path, _, _ := strings.Cut(v.URL, "?")
		switch {
		case regexpSigns.MatchString(path):
			problems = append(problems, advice(at.Key("url"), "view %q can never match, since url is not a regular expression; write :name for one segment and * for any number", v.ID))
		case notCSS.MatchString(cssString.ReplaceAllString(v.Detect, "x")):
			problems = append(problems, advice(at.Key("detect"), "view %q can never match, since a browser finds no element by %.110q; use plain CSS, as document.querySelector takes it", v.ID, v.Detect))
		case !strings.Contains(v.Detect, ",") && neverShown.MatchString(v.Detect):
			problems = append(problems, advice(at.Key("detect"), "view %q can never match, since %.110q is never visible; detect something that shows on the page", v.ID, v.Detect))
		case len(c.Views) <= maxRivals:
			if rival := shadow(c, v); rival != nil {
				problems = append(problems, advice(at, "view %q can never match, since view %q wins on every page that it fits; give one of them a narrower url or a detect of its own, or merge them", v.ID, rival.ID))
			}
		}
	}
	return problems
}

// shadow asks the matcher itself, about the pages on which v has the fewest rivals:
// those whose varying parts no other pattern can name.
func shadow(c *catalog.Catalog, v catalog.View) (winner *catalog.View) {
	var rivals catalog.Catalog
	for _, other := range c.Views {
		// A rival counts if everyone who has v has it too.
		seenByAll := len(other.Groups) == 0 || len(v.Groups) > 0 && !slices.ContainsFunc(v.Groups, func(g string) bool { return !slices.Contains(other.Groups, g) })
		if other.ID == v.ID || seenByAll && !other.Draft {
			rivals.Views = append(rivals.Views, other)
		}
	}
	pattern := variable.ReplaceAllString(v.URL, "$1~")
	if pattern == "" {
		pattern = "*"
	}
	for _, segments := range []int{1, 0, 2, 20} {
		page := "/" + strings.ReplaceAll(pattern, "*", strings.Repeat("~/", segments))
		if winner = rivals.MatchView(page, []string{v.Detect}); winner == nil || winner.ID == v.ID {
			return nil
		}
	}
	// A pattern that is not valid loses to anything, and has its own finding.
	if alone := (catalog.Catalog{Views: []catalog.View{v}}); alone.MatchView("/"+pattern, []string{v.Detect}) == nil {
		return nil
	}
	return winner
}
