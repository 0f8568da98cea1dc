package support

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The format of each file is described at the top of words/grammar.txt,
// words/measures.txt and words/concepts-general.txt.
//
//go:embed words/*.txt
var wordFiles embed.FS

// theLexicon is read once and never changed.
var theLexicon = sync.OnceValue(readLexicon)

// How much a word counts when it is found in a passage, or missed there.
const (
	weightLight   = 0.3 // paraphrases add and drop these freely
	weightAction  = 0.8
	weightUnknown = 1.0
	weightThing   = 1.1
	weightFigure  = 1.5
)

// A concept is one meaning, with its words in each language.
type concept struct {
	words    [languages][]string
	weight   float64
	opposite int // a concept, or 0
	set      int // concepts of one set exclude each other, as weekdays do; 0 for none
}

// A sense is a concept as one word has it: "forbidden" is "allowed", denied.
type sense struct {
	concept int
	denied  bool
}

type phrase struct {
	stems []string
	sense sense
}

type measure struct {
	dimension dimension
	name      string // tells currencies, and working from calendar days, apart
	factor    float64
}

type lexicon struct {
	concepts []concept // concept 0 is unused
	stems    [languages]map[string][]sense
	forms    [languages]map[string][]sense
	phrases  [languages]map[string][]phrase // by first stem
	roles    [languages]map[string]role     // phrases have spaces
	openers  [languages]map[string]bool     // first words of the phrases in roles
	numbers  [languages]map[string]float64
	ordinals [languages]map[string]float64
	months   [languages]map[string]float64
	measures map[string]measure
}

func readLexicon() *lexicon {
	x := &lexicon{concepts: make([]concept, 1), measures: map[string]measure{}}
	for l := range languages {
		x.stems[l], x.forms[l], x.phrases[l] = map[string][]sense{}, map[string][]sense{}, map[string][]phrase{}
		x.roles[l], x.openers[l] = map[string]role{}, map[string]bool{}
		x.numbers[l], x.ordinals[l], x.months[l] = map[string]float64{}, map[string]float64{}, map[string]float64{}
	}
	x.readGrammar(dataLines("words/grammar.txt"))
	x.readMeasures(dataLines("words/measures.txt"))
	names, _ := fs.Glob(wordFiles, "words/concepts-*.txt") // the pattern is well-formed
	for _, name := range names {
		x.readConcepts(dataLines(name))
	}
	return x
}

func dataLines(name string) []string {
	data, _ := wordFiles.ReadFile(name) // embedded, so it cannot fail
	return slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || line[0] == '#'
	})
}

// eachWord visits the words of "english | german | spanish".
func eachWord(columns string, visit func(l language, word string)) {
	for l, column := range strings.SplitN(columns, "|", int(languages)) {
		for _, word := range strings.Fields(column) {
			visit(language(l), strings.ReplaceAll(word, "_", " "))
		}
	}
}

func (x *lexicon) readGrammar(lines []string) {
	for _, line := range lines {
		name, columns, _ := strings.Cut(line, ":")
		eachWord(columns, func(l language, word string) {
			x.roles[l][fold(word)] |= roleNamed(name)
			if first, _, several := strings.Cut(fold(word), " "); several {
				x.openers[l][first] = true
			}
		})
	}
}

func (x *lexicon) readMeasures(lines []string) {
	for _, line := range lines {
		head, columns, _ := strings.Cut(line, ":")
		fields := append(strings.Fields(head), "")
		value, _ := strconv.ParseFloat(fields[1], 64) // a test reads every line
		eachWord(columns, func(l language, word string) {
			switch word = fold(word); fields[0] {
			case "number":
				x.numbers[l][word] = value
			case "ordinal":
				x.ordinals[l][word] = value
			case "month":
				x.months[l][word] = value
			default:
				x.measures[word] = measure{dimension(fields[0]), fields[2], value}
			}
		})
	}
}

func (x *lexicon) readConcepts(lines []string) {
	weight, set := weightThing, 0
	for _, line := range lines {
		last := len(x.concepts) - 1
		switch line[0] {
		case '@':
			weight, set = weightThing, 0
			switch strings.Fields(line)[0] {
			case "@light":
				weight = weightLight
			case "@action":
				weight = weightAction
			case "@set":
				set = last + 1
			}
		case '-':
			x.addWords(line[1:], sense{last, true})
		case '!':
			x.concepts[last].opposite = last + 1
			x.concepts = append(x.concepts, concept{weight: weight, opposite: last})
			x.addWords(line[1:], sense{concept: last + 1})
		default:
			x.concepts = append(x.concepts, concept{weight: weight, set: set})
			x.addWords(line, sense{concept: last + 1})
		}
	}
}

func (x *lexicon) addWords(columns string, s sense) {
	eachWord(columns, func(l language, word string) {
		if c := &x.concepts[s.concept]; !s.denied {
			c.words[l] = append(c.words[l], word)
		}
		stems := strings.Fields(word)
		for i := range stems {
			stems[i] = stem(stems[i], l)
		}
		if len(stems) > 1 {
			x.phrases[l][stems[0]] = append(x.phrases[l][stems[0]], phrase{stems, s})
			return
		}
		x.forms[l][fold(word)] = withSenses(x.forms[l][fold(word)], s)
		x.stems[l][stems[0]] = withSenses(x.stems[l][stems[0]], s)
	})
}

// withSenses adds senses without writing to the array of list, which may be the lexicon's.
func withSenses(list []sense, more ...sense) []sense {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(slices.Clip(list), s)
		}
	}
	return list
}
