package skill

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"lotse/agent/page"
)

const maxName = 64

var (
	hump    = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	notWord = regexp.MustCompile(`[^\pL\pN]+`)
	isName  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	notName = regexp.MustCompile(`[^a-z0-9]+`)
)

// Words takes an identifier or a path apart: "listOpen_items" is "list open items".
func Words(id string) string {
	return strings.ToLower(strings.TrimSpace(notWord.ReplaceAllString(hump.ReplaceAllString(id, "$1$3 $2$4"), " ")))
}

// InWords is an identifier as a label.
func InWords(id string) string {
	label := []rune(Words(id))
	if len(label) == 0 {
		return id
	}
	label[0] = unicode.ToUpper(label[0])
	return string(label)
}

// nameOf is a skill's id in snake case, or for a GraphQL request its operation.
func nameOf(p page.Skill) string {
	id := p.ID
	if _, operation, _ := strings.Cut(id, "#"); operation != "" && p.Source == page.SourceObserved {
		id = operation
	}
	if isName.MatchString(id) {
		return id // A Tool may have this very name, with its underscores as they are.
	}
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(Words(id), "ß", "ss")))
	name := strings.Trim(notName.ReplaceAllString(plain, "_"), "_")
	if name == "" || name[0] < 'a' {
		name = strings.TrimSuffix("tool_"+name, "_")
	}
	return name[:min(len(name), maxName)]
}

// unique takes the name, or the nearest that is neither a core tool's nor taken.
func unique(name string, reserved []string, taken map[string]bool) string {
	if slices.Contains(reserved, name) {
		name = "app_" + name
	}
	free := name
	for n := 2; taken[free]; n++ {
		suffix := "_" + strconv.Itoa(n)
		free = name[:min(len(name), maxName-len(suffix))] + suffix
	}
	taken[free] = true
	return free
}
