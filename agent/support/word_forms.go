package support

import (
	"slices"
	"strings"
)

// germanParticles are the prefixes that part from their verb.
const germanParticles = "zurück zusammen herunter weiter statt durch wieder bereit hinzu unter nach fest frei hoch fort teil über ein aus auf vor mit bei weg dar her hin ab an um zu"

// lookUp finds the senses of a lower-case word, also in forms that its stemmer leaves alone.
func (x *lexicon) lookUp(lower string, l language) []sense {
	if l == otherLanguage || len(lower) > longestWord {
		return nil
	}
	if senses := withSenses(x.forms[l][fold(lower)], x.stems[l][stem(lower, l)]...); senses != nil {
		return senses
	}
	var bases []string
	switch l {
	case english:
		bases = englishBases(lower)
	case german:
		bases = germanBases(lower)
	default:
		bases = spanishBases(lower)
	}
	for _, base := range bases {
		if senses := x.stems[l][stem(base, l)]; senses != nil && len(base) > 3 {
			return senses
		}
	}
	return nil
}

// replaced gives word with each ending, of pairs "old>new", that it has replaced.
func replaced(word, endings string) (out []string) {
	for pair := range strings.FieldsSeq(endings) {
		old, with, _ := strings.Cut(pair, ">")
		if rest, ok := strings.CutSuffix(word, old); ok && len(rest) >= 3 {
			out = append(out, rest+with)
		}
	}
	return out
}

func englishBases(w string) []string {
	bases := replaced(w, "ier>y iest>y er> er>e ers> ers>e est> est>e able> able>e ly> ise>ize ised>ize isation>ization our>or")
	for _, prefix := range []string{"re", "pre"} {
		if rest, ok := strings.CutPrefix(w, prefix); ok && len(rest) > 4 {
			bases = append(bases, rest)
		}
	}
	return bases
}

func germanBases(w string) []string {
	forms := []string{w}
	for particle := range strings.FieldsSeq(germanParticles) {
		if rest, ok := strings.CutPrefix(w, particle); ok && (strings.HasPrefix(rest, "ge") || strings.HasPrefix(rest, "zu")) {
			forms = append(forms, particle+rest[2:])
		}
	}
	if rest, ok := strings.CutPrefix(w, "ge"); ok {
		forms = append(forms, rest)
	}
	bases := slices.Clone(forms[1:])
	for _, form := range forms {
		for _, plain := range append(replaced(form, "e> en> er> es> em> s>"), form) {
			bases = append(bases, replaced(plain, "et>en t>en t>n st>en end>en ung>en ung>n bar>en in> inn> lich> ig> ier>ieren")...)
			bases = append(bases, plain)
		}
	}
	for _, particle := range []string{"an", "ab", "ein", "aus", "nach", "weiter"} {
		if rest, ok := strings.CutPrefix(w, particle); ok && len(rest) > 6 {
			bases = append(bases, rest, strings.TrimPrefix(rest, "ge")) // "Anlieferung" is near enough to "Lieferung"
		}
	}
	return bases
}

func spanishBases(w string) []string {
	forms := append([]string{w}, replaced(fold(w), "selo> sela> los> las> les> lo> la> le> se> te> me> nos> cion>ción mente> ces>z")...)
	bases := slices.Clone(forms[1:])
	for _, form := range forms {
		bases = append(bases, replaced(form, "que>car quen>car gue>gar guen>gar ce>zar cen>zar zca>cer zcan>cer ye>ir yen>ir ya>ir ja>gir e>ir en>ir a>ar an>ar able>ar ables>ar")...)
		for _, change := range [][2]string{{"ue", "o"}, {"ie", "e"}, {"i", "e"}} {
			if i := strings.LastIndex(form[:max(0, len(form)-2)], change[0]); i > 0 {
				bases = append(bases, form[:i]+change[1]+form[i+len(change[0]):])
			}
		}
	}
	return bases
}

// negatedForm reads "unpaid" or "gebührenfrei" as a known word, denied.
func (x *lexicon) negatedForm(lower string, l language) []sense {
	var bases []string
	for prefix := range strings.FieldsSeq([...]string{"un non in im", "un nicht", "in im"}[l]) {
		if rest, ok := strings.CutPrefix(lower, prefix); ok && len(rest) >= 4 {
			bases = append(bases, rest)
		}
	}
	bases = append(bases, replaced(lower, [...]string{"less>", "frei> freie> freien> los> lose> losen>", ""}[l])...)
	for _, base := range bases {
		if senses := slices.Clone(x.lookUp(base, l)); senses != nil {
			for i := range senses {
				senses[i].denied = !senses[i].denied
			}
			return senses
		}
	}
	return nil
}

// compound splits a folded German word. Each part also has the senses of the
// whole, so that it matches a translation in one word or in several.
func (x *lexicon) compound(folded string, whole []sense) []*word {
	if len(folded) < 7 || strings.Contains(folded[len(folded)-7:], "ier") || whole == nil && x.negatedForm(folded, german) != nil {
		return nil
	}
	pieces := x.split(folded, 3)
	if pieces == nil && whole == nil {
		pieces = x.splitAtKnownEnd(folded)
	}
	var parts []*word
	for _, piece := range pieces {
		part := x.newWord(piece, german, x.partSenses(piece))
		if whole != nil {
			part = x.meaning(part, whole)
			part.weight, part.denies = x.weigh(whole)
			part.weight = max(weightLight, part.weight*0.75)
		}
		parts = append(parts, part)
	}
	return parts
}

// partSenses looks up a part of a compound, which may end in a linking s or be a verb's stem.
func (x *lexicon) partSenses(piece string) []sense {
	if len(piece) < 3 || x.roles[german][piece] != 0 || piece == "ver" || piece == "ent" || piece == "gen" || piece == "ten" {
		return nil
	}
	if len(piece) == 3 {
		return x.forms[german][piece]
	}
	for _, form := range []string{piece, strings.TrimSuffix(piece, "s")} {
		if senses := withSenses(x.forms[german][form], x.stems[german][stem(form, german)]...); senses != nil {
			return senses
		}
	}
	return nil
}

// split cuts a word into at most limit known parts, as few as will do.
func (x *lexicon) split(folded string, limit int) []string {
	var inflected, longer []string
	for i := 3; i <= len(folded)-3; i++ {
		if x.partSenses(folded[:i]) == nil {
			continue
		}
		if x.partSenses(folded[i:]) != nil {
			if x.forms[german][folded[:i]] != nil || x.forms[german][strings.TrimSuffix(folded[:i], "s")] != nil {
				return []string{folded[:i], folded[i:]}
			}
			inflected = []string{folded[:i], folded[i:]}
		}
		if limit > 2 && longer == nil {
			if rest := x.split(folded[i:], limit-1); rest != nil {
				longer = append([]string{folded[:i]}, rest...)
			}
		}
	}
	if inflected != nil {
		return inflected
	}
	return longer
}

// splitAtKnownEnd parts a long known head or beginning from an unknown rest.
func (x *lexicon) splitAtKnownEnd(folded string) []string {
	for i := 4; i <= len(folded)-5; i++ {
		if x.partSenses(folded[i:]) != nil && x.roles[german][folded[:i]] == 0 {
			return []string{folded[:i], folded[i:]}
		}
	}
	for i := len(folded) - 4; i >= 5; i-- {
		if x.partSenses(folded[:i]) != nil {
			return []string{folded[:i], folded[i:]}
		}
	}
	return nil
}
