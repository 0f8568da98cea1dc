package support

import (
	"regexp"
	"slices"
	"strings"
)

// A claim is a sentence of the answer, read.
type claim struct {
	*statement
	weighed  []term // what a passage must hold: its own words, or for a bare answer the question's
	answer   int    // +1 after a leading yes, -1 after a no
	bare     bool   // nothing but that
	short    bool   // little more than a figure, so the question is its subject
	asserts  bool
	declines bool
	leadIn   bool
	item     bool
	row      bool // of a table
}

// The patterns read folded text.
var (
	answerPattern = regexp.MustCompile(`(?i)^[\s*_¡]*(?:(yes|ja|sí|si|correct|doch)|(no|nein))[*_]*\s*(?:[,.!:;–—]|- |$)[*_]*`)
	// attributionPattern is about the sources, and no part of what is claimed.
	attributionPattern = regexp.MustCompile(`(?i)\b(?:according to|based on|as stated in|laut|gemäß|según) (?:the |our |der |den |dem |la |el |los |las )?(?:provided |available )?(?:information\pL*|informaci\pL+|knowledge base|documenta\pL+|dokumentation|sources?|notes?|passages?|context|wissens\pL+|quellen?|fuentes?)(?: provided)?`)
	declinePattern     = regexp.MustCompile(`\b(?:` + strings.Join([]string{
		`i(?: am|'m)? (?:\w+ )?(?:do not|don't|did not|didn't|cannot|can't|can not|could not|couldn't|not|unable to|was unable to|wasn't able to) (?:\w+ ){0,2}(?:know|find|have|see|say|tell|answer|help|sure|certain|aware|provide|confirm|determine|locate)`,
		`i (?:have|found|see) (?:no|nothing)`,
		`(?:no|not enough|n't any|not any) (?:\w+ )?(?:information|mention|details|answer) (?:\w+ )?(?:about|on|of|in|regarding|available|provided|to|for)`,
		`(?:sources?|notes?|passages?|documents?|documentation|knowledge(?: base)?|information|context|text|articles?|materials?)(?: \w+){0,3} (?:(?:do not|don't|does not|doesn't) (?:\w+ )?(?:say|mention|state|specify|cover|contain|include|provide|answer|address|list|give)|says? nothing)`,
		`not (?:\w+ )?(?:mentioned|specified|stated|documented)(?:\W*$| in| anywhere)`,
		`not (?:covered|provided|found|available|included|listed) (?:in|by) the (?:\w+ )?(?:sources|notes|passages|documentation|knowledge|information|context|text)`,
		`(?:weiss ich|ich weiss)(?: \w+){0,3} nicht`,
		`(?:ich (?:kann|konnte|habe|finde)|(?:kann|konnte|habe|finde) ich)(?: \w+){0,7} (?:nichts|keine (?:\w+ )?(?:information|angabe|antwort|auskunft)\w*|nicht (?:\w+ )?(?:sagen|beantworten|finden|helfen|weiterhelfen))`,
		`keine (?:\w+ )?(?:informationen|information|angaben?|auskunft) (?:\w+ )?(?:vor|dazu|daruber|zu|zum|zur|uber)`,
		`(?:dazu|daruber|hierzu|quellen|wissensbasis|dokumentation)(?: \w+){0,5} (?:nichts|keine (?:informationen|angaben?))`,
		`nicht (?:hervor|erwahnt)|mir(?: \w+){0,2} nicht bekannt|ich bin(?: \w+){0,2} nicht sicher`,
		`no lo se|no se(?:\W*$| (?:si|cual|cuanto|cuando|donde|como|que|quien|la respuesta))|desconozco|no estoy segur[oa]`,
		`no (?:tengo|dispongo|encuentro|encontre|he encontrado|he podido encontrar|(?:puedo|pude) (?:responder|decir|encontrar|ayudar|confirmar)\w*)`,
		`no (?:hay|contienen?|incluyen?) (?:\w+ )?informacion|no se (?:menciona|especifica)`,
		`(?:fuentes?|documentacion|documentos|informacion|conocimientos?)(?: \w+){0,2} no (?:lo )?(?:dicen?|indican?|mencionan?|especifican?|cubren?)`,
	}, "|") + `)\b`)
	pleasantryPattern = regexp.MustCompile(`^\W*(?:` + strings.Join([]string{
		`(?:hi|hello|hallo|hola|sure|of course|certainly|ok|okay|gerne?|naturlich|claro|por supuesto|de nada|sorry|lo siento|guten \w+|buen[oa]s \w+)\W*$`,
		`(?:many )?thank|(?:vielen )?dank|(?:muchas )?gracias|you(?:'re| are) welcome|gern geschehen|good luck|viel erfolg|(?:great|good|gute|buena) (?:question|frage|pregunta)`,
		`(?:i )?hope (?:this|that|it)|ich hoffe|espero (?:que|haber)|have a (?:nice|good|great)|(?:i'm |i am |i'd be )?(?:happy|glad) to|ich helfe|con (?:mucho )?gusto|(?:i'm|i am) sorry\W*$`,
		`.*\b(?:let me know|feel free to ask|anything else|(?:other|further|more) questions,? (?:just|feel|please ask|ask)|lassen sie es mich wissen|fragen sie (?:mich|gerne?)|no dude en pregunt|aviseme|hagamelo saber)`,
	}, "|") + `)`)
)

func (c *Checker) readClaim(sentence string) *claim {
	cl := &claim{row: strings.HasPrefix(strings.TrimSpace(sentence), "|")}
	cl.item = cl.row || listItemPattern.MatchString(sentence)
	body := sentence
	if m := answerPattern.FindStringSubmatch(sentence); m != nil {
		cl.answer = 1
		if m[2] != "" {
			cl.answer = -1
		}
		body = strings.Repeat(" ", len(m[0])) + sentence[len(m[0]):]
	}
	body = attributionPattern.ReplaceAllStringFunc(body, func(m string) string { return strings.Repeat(" ", len(m)) })
	cl.statement = c.read(body, c.languageOfAnswer(sentence))
	cl.weighed = distinct(cl.written())
	cl.short = substance(cl.weighed) < 1.5
	if cl.item && c.leadIn != nil && len(cl.clauses) == 1 {
		cl.clauses[0].nots += c.leadIn.clauses[len(c.leadIn.clauses)-1].nots
	}

	folded := fold(sentence[:min(len(sentence), longestSentence)])
	trimmed := strings.Trim(folded, " \t\r\n*_")
	figured := slices.ContainsFunc(cl.figures, func(f figure) bool { return !f.soft })
	cl.declines = cl.denies() && declinePattern.MatchString(folded)
	cl.leadIn = strings.HasSuffix(trimmed, ":") || strings.HasPrefix(trimmed, "#")
	switch {
	case cl.declines:
		// "I don't know, but it may be 30 days" still claims something.
		cl.asserts = slices.ContainsFunc(cl.figures, func(f figure) bool { return !f.soft && !stated(&f, c.asked.given) })
	case strings.HasSuffix(trimmed, "?"):
	case cl.leadIn, cl.row && !c.inTable: // a table's first row is its header
		cl.asserts = slices.ContainsFunc(cl.figures, func(f figure) bool { return !f.soft && f.dimension != plainNumber })
	case !figured && pleasantryPattern.MatchString(folded):
	case cl.answer != 0 && !figured && substance(cl.weighed) == 0:
		cl.bare, cl.weighed = true, distinct(c.asked.written())
	default:
		cl.asserts = figured || len(cl.weighed) > 0
	}
	return cl
}

func (c *Checker) languageOfAnswer(sentence string) language {
	if l, sure := detect(sentence, c.language == otherLanguage); sure {
		return l
	}
	return c.language
}

// denies is true of a statement with any negation, or a word that stands for one.
func (s *statement) denies() bool {
	return s.has(roleNot) || slices.ContainsFunc(s.terms, func(t term) bool { return t.denies || t.text == "desconozco" })
}

// distinct keeps the first of equal words.
func distinct(terms []term) []term {
	var out []term
	seen := map[string]bool{}
	for _, t := range terms {
		if !seen[t.stem] {
			seen[t.stem], out = true, append(out, t)
		}
	}
	return out
}
