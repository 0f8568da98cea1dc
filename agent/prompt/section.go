package prompt

import "strings"

// Section is a labelled stretch of a message. The sections of a message, end to end, are its text.
type Section struct {
	// Kind is empty for text that has no label.
	Kind string `json:"kind,omitempty"`
	Text string `json:"text"`
}

// SectionQuery is the Kind of the user's own words.
const SectionQuery = "query"

// heading is how a section begins in template.tmpl, in any version so far.
type heading struct{ kind, words string }

// cut starts a section at each heading that follows the one before it. Text before the first is of the given kind.
func cut(text, kind string, headings ...heading) (all []Section) {
	for _, h := range headings {
		at := strings.Index("\n"+text, "\n"+h.words)
		if at >= 0 && kind != h.kind {
			all = with(all, Section{kind, text[:at]})
			text, kind = text[at:], h.kind
		}
	}
	return with(all, Section{kind, text})
}

func with(all []Section, more ...Section) []Section {
	for _, s := range more {
		if s.Text != "" {
			all = append(all, s)
		}
	}
	return all
}

// PacketSections labels the text of a packet. What a page wrote stays in its snapshot, whatever headings it holds.
func PacketSections(name, text string) []Section {
	if name == GeneralPacket {
		return with(nil, Section{"knowledge", text})
	}
	const opening, closing = "\n<page>\n", "\n</page>"
	page, rest := "", ""
	if from, to := strings.Index(text, opening), strings.LastIndex(text, closing); from >= 0 && to > from {
		to += len(closing)
		text, page, rest = text[:from+1], text[from+1:to], text[to:]
	}
	all := cut(text, "page",
		heading{"pinned", "The user says of themselves:"}, heading{"knowledge", "Notes on this view:"}, heading{"knowledge", "Not loaded, but search_kb"},
		heading{"zones", "Zones:"}, heading{"skills", "The application has tools of its own"})
	return with(all, Section{"snapshot", page}, Section{"skills", rest})
}

// QuestionSections labels the message that holds the question. That is a help in finding it, and may be empty or unmasked.
func QuestionSections(text, question string) []Section {
	from, to := findQuestion(text, question)
	if from < 0 {
		return with(nil, Section{"", text})
	}
	before, result := text[:from], ""
	if at := strings.Index("\n"+before, "\nResult of \""); at >= 0 && strings.Contains(before[at:], "\n</result>") {
		before, result = before[:at], before[at:]
	}
	all := cut(before, "",
		heading{"found", "Notes found for the question:"}, heading{"own", "The user once noted:"}, heading{"plans", "Guides"},
		heading{"plans", "Forms in the notes."}, heading{"targets", "On the page:"}, heading{"quotes", "Closest to the question:"},
		heading{"lines", "The page says:"}, heading{"uncovered", "Nothing above mentions:"}, heading{"suggested", "Tools that may fit:"})
	return with(all, Section{"looked_up", result}, Section{SectionQuery, text[from:to]}, Section{"instruction", text[to:]})
}

func questionLeads() []string { return []string{"Question: ", "Task: ", "Request: "} }

// FromQuestion is a message from the first line on that can begin the question, and so has all of it. It is empty if there is none.
func FromQuestion(text string) string {
	from := len(text)
	for _, lead := range questionLeads() {
		if at := strings.Index("\n"+text, "\n"+lead); at >= 0 {
			from = min(from, at)
		}
	}
	return text[from:]
}

// findQuestion includes the word that introduces it. from is negative if there is none.
func findQuestion(text, question string) (from, to int) {
	leads := questionLeads()
	for _, lead := range leads {
		if from = strings.Index("\n"+text, "\n"+lead+question+"\n"); from >= 0 && question != "" {
			return from, from + len(lead) + len(question)
		}
	}
	from = -1
	for _, lead := range leads {
		from = max(from, strings.LastIndex("\n"+text, "\n"+lead))
	}
	// Then all but the closing instruction's line counts as the question.
	if to = strings.LastIndexByte(text, '\n'); to < from {
		to = len(text)
	}
	return from, to
}
