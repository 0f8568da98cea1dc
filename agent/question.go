package agent

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"lotse/agent/support"
	"lotse/agent/task"
)

// What a question asks for decides only what code adds when the model leaves it
// out. A question that matches none of these still gets the whole loop.
var (
	asksWhere  = regexp.MustCompile(`(?i)(?:^|[\s¿])(?:where|where's|wo|d[oó]nde)(?:\s|$)|\b(?:can't|cannot|can not|don't) (?:find|see)\b|\b(?:point (?:me )?(?:at|to)|show me the|which (?:button|link|tab|menu|field))\b|\bfinde\b.*\bnicht\b|\bno encuentro\b`)
	refersBack = regexp.MustCompile(`(?i)^[\s¿]*(?:and|but|what about|how about|und|aber|y|pero)\s|\b(?:it|that|this|they|them|those|one|das|dafür|davon|dazu|es|eso|esto|ello)[\s?.!]*$|\b(?:is|does|can|will|do) (?:it|that|they)\b`)
)

// followUpWords is the most words of a question that cannot stand alone.
const followUpWords = 3

// followedUp is the earlier question from which this one takes its subject, if it does.
func (t *turn) followedUp(question string) string {
	earlier := t.earlierQuestions()
	if len(earlier) == 0 || t.talk() != task.NoTalk || !refersBack.MatchString(question) && len(strings.Fields(question)) > followUpWords {
		return ""
	}
	return earlier[len(earlier)-1]
}

// withSubject is what to search for: the question, and the one that it follows up.
func (t *turn) withSubject(question string) string {
	if before := t.followedUp(question); before != "" {
		return question + " " + before
	}
	return question
}

// earlierQuestions are those that had a subject.
func (t *turn) earlierQuestions() (questions []string) {
	for _, e := range t.earlier {
		if task.TalkOf(e.Question) == task.NoTalk {
			questions = append(questions, e.Question)
		}
	}
	return questions
}

// speaking takes the language from text where no browser has named one.
func (r Request) speaking(text string) Request {
	if len(r.Languages) == 0 {
		if lang := support.Language(text, ""); lang != "" {
			r.Languages = []string{lang}
		}
	}
	return r
}

// language is the one that the user chose, or else that of the question, or else the user's locale.
func (t *turn) language() string {
	return cmp.Or(t.mine.Preferences.Language, support.Language(t.asked, t.record.Locale))
}

func languageName(locale string) string {
	base, _ := language.Make(locale).Base()
	return display.English.Languages().Name(base)
}
