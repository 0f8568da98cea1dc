package task

import "regexp"

// Talk is what a message is, if it has no subject in the application.
type Talk int

// The kinds of small talk.
const (
	NoTalk Talk = iota
	Greeting
	Thanks
	// Abilities asks what the assistant is or can do.
	Abilities
)

const greetings = `(?:(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|hallo|moin|servus|guten (?:morgen|tag|abend)|hola|buenos días|buenas(?: tardes| noches)?)`

var talks = map[Talk]*regexp.Regexp{
	Greeting: wholeMessage(greetings),
	Thanks: wholeMessage(`(?:(?:ok|okay|great|perfect|super|prima|perfecto|vale)[\s,.!]+)?` +
		`(?:(?:many )?thanks(?: a lot)?|thank you(?: (?:very|so) much)?|thx|danke(?: ?schön| sehr)?|vielen dank|(?:muchas )?gracias)`),
	Abilities: wholeMessage(`(?:` + greetings + `[\s,.!¿]+)?(?:help|hilfe|ayuda|(?:who|what) are you|what (?:can|do) you do(?: for me)?|(?:how|what) can you help(?: me)?(?: with)?|what can i ask(?: you)?|` +
		`wer (?:bist du|sind sie)|was (?:kannst du|können sie)(?: alles)?(?: tun)?|(?:wie|wobei) (?:kannst du|können sie)(?: mir)? helfen|` +
		`qui[eé]n eres|qu[eé] (?:puedes?|sabes?) hacer|(?:en qu[eé]|c[oó]mo) (?:me puedes? ayudar|puedes? ayudarme))`),
}

func wholeMessage(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s¿¡]*(?:` + pattern + `)[^\pL\pN]*$`)
}

// TalkOf tells small talk by the whole message: "Hi, where is Save?" is none.
func TalkOf(message string) Talk {
	for talk, pattern := range talks {
		if pattern.MatchString(message) {
			return talk
		}
	}
	return NoTalk
}
