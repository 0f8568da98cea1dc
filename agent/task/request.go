// Package task reads what a user asks to have done, and what a model proposes for
// it. It knows English, German and Spanish. Its guesses decide only what help a
// model is given: any request still gets the whole loop.
package task

import (
	"regexp"
	"strings"
)

// Kind is what a message asks for.
type Kind int

// The kinds of message.
const (
	// Question asks for a fact or a place.
	Question Kind = iota
	// HowTo asks for the way, which may be a plan or a passage.
	HowTo
	// Order asks to have something done.
	Order
	// Statement is neither asked nor, as far as we can tell, ordered. It may be a wish, or keywords.
	Statement
)

const (
	englishVerbs = `add|archive|approve|ask|assign|attach|block|book|bring|browse|cancel|change|check|choose|clear|click|close|comment|copy|create|deactivate|decline|delete|disable|` +
		`download|draft|edit|enable|enter|export|file|fill|filter|flag|follow|forward|get me|give|go|grant|import|invite|label|leave|log|look up|make|mark|move|navigate|open|pin|post|press|print|put|` +
		`raise|record|redirect|refuse|register|reject|remove|rename|reopen|reply|report|request|reset|restore|save|schedule|search|select|send|set|share|sign (?:in|out|up|me)|sort|star|start|` +
		`activate|begin|call (?:it|this|up)|carry on|continue|let me|name (?:it|this)|narrow|correct|display|drop|find|fix|get rid of|hide|jump|list|lock|pull up|replace|resolve|respond|resume|revoke|see|show|stop|subscribe|transfer|view|withdraw|` +
		`submit|switch|tag|take|tick|turn|type|accept|publish|reassign|un(?:archive|assign|block|check|follow|lock|pin|publish|star|subscribe|tick|watch)|update|upload|watch`
	germanVerbs = `(?:änder|aktivier|archivier|bearbeit|beantrag|benenn|buch|deaktivier|druck|entfern|erfass|erstell|exportier|filter|füg|füll|geh|genehmig|klick|kommentier|` +
		`lad|leg|lehn|lösch|mach|markier|meld|öffn|reich|schick|schließ|send|setz|sortier|speicher|start|such|trag|wähl|wechs(?:el|l)|weis|zeig)(?:e|en Sie|n Sie)?`
	germanInfinitives = `(?:ändern|anlegen|archivieren|ausfüllen|bearbeiten|drucken|einreichen|eintragen|entfernen|erfassen|erstellen|exportieren|herunterladen|hinzufügen|` +
		`anzeigen|löschen|melden|öffnen|schließen|speichern|umbenennen|zuweisen)`
	spanishVerbs = `(?:abr|agreg|añad|archiv|asign|borr|busc|cambi|c(?:ie|e)rr|coment|cre|descarg|edit|elimin|enví|envi|export|filtr|guard|imprim|marc|registr|rellen|solicit)(?:a|e|ar|ir)|pon|ve|vaya|llévame|muestra|muéstrame|renombra`
)

var (
	courtesy = regexp.MustCompile(`(?i)^[\s¿¡]*(?:(?:please|pls|go ahead and|just|only|also|mal|now|then|ok|hi|hello|bitte|jetzt|por favor|ahora|(?:can|could|would|will) you|i (?:want|need|would like)(?: you)? to|i'd like(?: you)? to|` +
		`we need to|i have to|let's|help me(?: to)?|(?:puedes|puede|podrías?|quiero|necesito)(?: usted)?)[\s,]+)*`)
	imperative = regexp.MustCompile(`(?i)^(?:` + englishVerbs + `|` + germanVerbs + `|` + spanishVerbs + `)(?:$|[\s:,.!?])`)
	wish       = regexp.MustCompile(`(?i)^(?:(?:i|we) (?:need|want) (?:an? |another ))?new \pL[^?]*$|^(?:ich (?:möchte|will|muss)|kannst du|können sie)\s.*` + germanInfinitives + `|^[^?]*` + germanInfinitives + `[\s.!]*$`)
	howTo      = regexp.MustCompile(`(?i)\bhow (?:do|can|should|would) (?:i|we|you)\b|\bhow to\b|(?:^|[.!,] )(?:i|we) (?:want|need|would like|have) to\b|\bi'd like to\b|\b(?:help|walk|guide) me\b` +
		`|\bwie (?:kann|muss|soll) (?:ich|man)\b|\bwie \pL+e ich\b|(?:^|[.!,] )ich (?:möchte|will|muss)\b|(?:^|[\s¿])c[oó]mo\s|(?:^|[.!,] )(?:quiero|necesito|ayúd[ae]me)\b`)
	interrogative = regexp.MustCompile(`(?i)^¿|(?:^|\s)(?:what|what's|which|who|whom|whose|when|where|why|how|was|welche[rsmn]?|wer|wann|wo|warum|wie|qué|cuál|quién|cuándo|dónde|cuánt[oa]s?)\s|` +
		`^(?:is|are|do|does|did|can|may|must|should|will|ist|sind|darf|kann|muss|gibt)\s`)
	sentenceEnd = regexp.MustCompile(`[.!;]\s+|,\s+(?:so\s+)?`)
	quotation   = regexp.MustCompile(`"([^"]+)"|[“„«]([^”“»]+)[”“»]|(?:^|\s)['‘]([^'’]+)['’](?:$|[\s.,;!?])`)
	draft       = regexp.MustCompile(`(?i)\b(?:draft|write|compose|word|formulate|suggest|think of|come up with|entw[ie]rf|formulier|schreib|verfass|redact|escrib)`)
	prescribes  = regexp.MustCompile(`(?i)\b(?:should|must|needs to|has to|soll|sollte|muss|debe|debería)\s`)
	others      = regexp.MustCompile(`(?i)\b(?:other|all|every|each|both|andere\pL?|alle\pL?|jede\pL?|otr[oa]s?|tod[oa]s|cada)\b`)
	testData    = regexp.MustCompile(`(?i)\b(?:test|sample|dummy|example) (?:data|values)\b|\b(?:test|beispiel)(?:daten|werte)|\bdatos de (?:prueba|ejemplo)\b`)
	self        = regexp.MustCompile(`(?i)\b(?:my|for me|myself|mein\pL*|für mich|mis?|para mí)\b`)
	claimsDone  = regexp.MustCompile(`(?i)\bsuccessfully\b|\bI(?: have|'ve)? (?:now |just )?\pL+ed\b|\b(?:has|have) (?:now )?been \pL+ed\b|\berfolgreich\b|\bich habe\b.*\bge\pL+t\b|\bcon éxito\b|\bhe \pL+[ai]do\b`)
	deictic     = regexp.MustCompile(`(?i)\b(?:same|shown|above|(?:first|last) (?:one|row|entry)|from (?:this|that|the (?:page|list|table))|selben?|gleichen?|mism[oa])\b`)
)

// KindOf tells an order from a question. An order may follow a sentence that gives its reason.
func KindOf(message string) Kind {
	bare := strings.TrimSpace(Unquoted(message))
	asks := strings.HasSuffix(bare, "?")
	for i, sentence := range sentenceEnd.Split(bare, -1) {
		polite := courtesy.FindString(sentence)
		// "Sign permit fee?" begins with a verb's letters, but is no order.
		if asks && strings.Trim(polite, " ¿¡") == "" && !wish.MatchString(sentence) {
			continue
		}
		if imperative.MatchString(sentence[len(polite):]) || i == 0 && wish.MatchString(sentence) {
			return Order
		}
	}
	if howTo.MatchString(bare) {
		return HowTo
	}
	if asks || bare == "" || interrogative.MatchString(bare) {
		return Question
	}
	return Statement
}

// Unquoted leaves out what stands in quotation marks, which is a value and says nothing of the task.
func Unquoted(request string) string { return quotation.ReplaceAllString(request, " ") }

// Quotations lists what stands in quotation marks.
func Quotations(request string) []string {
	var quoted []string
	for _, m := range quotation.FindAllStringSubmatch(request, -1) {
		quoted = append(quoted, m[1]+m[2]+m[3])
	}
	return quoted
}

// Prescribes reports whether a statement says how something is to be: "The city should be Kiel".
func Prescribes(request string) bool { return prescribes.MatchString(Unquoted(request)) }

// MeansOthers reports whether a request is for records beside the one at hand: "the other loan", "all loans".
func MeansOthers(request string) bool { return others.MatchString(Unquoted(request)) }

// WantsDraft reports whether the user asks the model to write text for them.
func WantsDraft(request string) bool { return draft.MatchString(Unquoted(request)) }

// WantsTestData reports whether the user asks to have a form filled with made-up values.
func WantsTestData(request string) bool { return testData.MatchString(Unquoted(request)) }

// PointsAtPage reports whether the user leaves a value to the page: "the same address".
func PointsAtPage(request string) bool { return deictic.MatchString(Unquoted(request)) }

// SpeaksOfSelf reports whether a value may stand in the user's own notes: "my address".
func SpeaksOfSelf(request string) bool { return self.MatchString(Unquoted(request)) }

// ClaimsDone reports whether an answer says that something was carried out.
func ClaimsDone(answer string) bool { return claimsDone.MatchString(answer) }
