package lint

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"lotse/store/catalog"
)

// The word lists are English, German and Spanish.
const (
	smallWords = " a an the of to in on at by for from with and or is are be it its this that as you your when if use " +
		"der die das den dem des ein eine einen einem einer eines und oder zu zum zur von vom mit für auf im am an ist sind sie wenn nach " +
		"el la los las un una de del al y o en con por para que es su se cuando "

	// actionVerbs are imperatives, and the infinitives that German and Spanish use as such.
	actionVerbs = " click double-click right-click press tap hit select choose pick enter type fill open close save submit confirm hover tick untick " +
		"drag upload attach go navigate switch expand set add delete remove send " +
		"klicken klicke klick anklicken drücken drücke tippen tippe wählen wähle auswählen geben gib eingeben tragen trage eintragen füllen fülle ausfüllen " +
		"öffnen öffne schließen schließe speichern speichere bestätigen bestätige fahren ziehen hochladen gehen gehe wechseln wechsle setzen aktivieren senden absenden " +
		"haga haz hacer pulse pulsa pulsar presione presiona seleccione selecciona seleccionar elija elige elegir escriba escribe escribir introduzca introduce " +
		"ingrese ingresa rellene rellena rellenar complete completa abra abre abrir cierre cierra guarde guarda guardar confirme confirma marque marca arrastre vaya envíe envía "
)

func among(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// terms is the words of a text that carry meaning, without their endings.
type terms map[string]bool

func termsOf(text string) terms {
	t := terms{}
	for _, word := range words(text) {
		if !among(smallWords, word) {
			t[stem(word)] = true
		}
	}
	return t
}

// stem is crude, and needs no knowledge of the language.
func stem(word string) string {
	for _, ending := range []string{"ing", "es", "en", "ed", "s", "e", "n", "t"} {
		if len(word) > len(ending)+3 {
			word = strings.TrimSuffix(word, ending)
		}
	}
	return word
}

func (t terms) shared(other terms) (n int) {
	for term := range t {
		if other[term] {
			n++
		}
	}
	return n
}

// eachLocale visits a text, with the locale "", and then its translations.
func eachLocale(at catalog.Path, key, text string, i18n catalog.I18n, visit func(at catalog.Path, locale, text string)) {
	visit(at.Key(key), "", text)
	for _, locale := range slices.Sorted(maps.Keys(i18n)) {
		visit(at.Key(key+"_i18n").Key(locale), locale, i18n[locale])
	}
}

func replaceTokens(text string, with func(catalog.Token) string) string {
	for _, t := range slices.Backward(catalog.Tokens(text)) {
		text = text[:t.Start] + with(t) + text[t.End:]
	}
	return text
}

func eachStep(c *catalog.Catalog, visit func(catalog.Path, *catalog.Step)) {
	for i, p := range c.Plans {
		for j, s := range p.Sections {
			for k := range s.Steps {
				visit(catalog.Path(catalog.KindPlan).Index(i).Key("sections").Index(j).Key("steps").Index(k), &s.Steps[k])
			}
		}
	}
}
