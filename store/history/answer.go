package history

// Mode names the best evidence behind an answer. It is not a confidence score.
type Mode string

// The five modes.
const (
	ModeVerified   Mode = "verified"
	ModeDocumented Mode = "documented"
	ModePage       Mode = "page"
	ModeGuess      Mode = "guess"
	ModeUnknown    Mode = "unknown"
)

// Answer is what the user is shown. It crosses to the browser as it is, so it
// has no field for a hint, a runtime spec or a secret.
type Answer struct {
	// Text is Markdown without markers.
	Text string `json:"text"`
	// Markup is Text with a reference wherever a pill stands in the prose:
	// U+E000, a letter, an index from 0, U+E001. The letter names the list in
	// Pills: c citations, l links, p pointers, f flags. All but c replace the
	// words they stand for. Model text cannot hold these two characters.
	Markup string `json:"markup"`
	Mode   Mode   `json:"mode"`
	Pills
	Plan *Plan `json:"plan"`
	// Nearest offers passages to read where there is no answer. They are not citations.
	Nearest []Citation `json:"nearest,omitempty"`
	Notices []Notice   `json:"notices,omitempty"`
	Help    *Help      `json:"help,omitempty"`
}

// Pills are the things in an answer that the runtime resolved.
type Pills struct {
	// Citations is never null in a finished answer.
	Citations []Citation `json:"citations"`
	Links     []Link     `json:"links,omitempty"`
	Pointers  []Pointer  `json:"pointers,omitempty"`
	// Flags are figures and names that stand in no source.
	Flags []string `json:"flags,omitempty"`
}

// Citation keeps its passage, so it still opens after the entry has changed.
type Citation struct {
	// Source is the Knowledge id, or the file's name.
	Source  string `json:"source"`
	Title   string `json:"title"`
	Section string `json:"section,omitempty"`
	// Passage is Markdown.
	Passage string `json:"passage"`
	// Quotes are the stretches of Passage that support the answer, verbatim.
	Quotes []string `json:"quotes,omitempty"`
	Locale string   `json:"locale,omitempty"`
	// File is true for a passage of a file, and Page counts from 1 where the file has pages.
	File bool `json:"file,omitempty"`
	Page int  `json:"page,omitempty"`
	// Original opens the file, where the domain allows that. It is relative to the
	// server's base address and expires, so it is set as a turn is sent, and never stored.
	Original string `json:"original,omitempty"`
}

// Link is an address that an author wrote into Knowledge.
type Link struct {
	Label string `json:"label"`
	URL   string `json:"url"`
}

// Pointer names something on the page. The browser tries Handle, then Locator,
// then Label and Role, so that it still resolves after a page load.
type Pointer struct {
	Label   string `json:"label"`
	Role    string `json:"role,omitempty"`
	Zone    bool   `json:"zone,omitempty"`
	Handle  string `json:"handle,omitempty"`
	Locator string `json:"locator,omitempty"`
	// Fallbacks stand in for a Locator that matches nothing.
	Fallbacks []string `json:"fallbacks,omitempty"`
	// Via is what reveals the target, outermost first, for when it is hidden.
	Via []Pointer `json:"via,omitempty"`
}

// Notice tells the user something about how the answer came about. The panel words it.
type Notice string

// The notices.
const (
	// NoticeNoModel: no model took part; the answer is matched and quoted by code.
	NoticeNoModel Notice = "no_model"
	// NoticeBusy: the line for the model was full, or too slow.
	NoticeBusy Notice = "busy"
	// NoticeWithheld: a sentence was held back, since no source bears it out.
	NoticeWithheld Notice = "withheld"
	// NoticeKnowledgeLeftOut: some Knowledge did not fit the budget and was only searched.
	NoticeKnowledgeLeftOut Notice = "knowledge_left_out"
	// NoticeHistoryShed: the model no longer sees the oldest turns.
	NoticeHistoryShed Notice = "history_shed"
	// NoticePageUnread: the page did not answer, or its reading was too large.
	NoticePageUnread Notice = "page_unread"
	// NoticeCutShort: the model reached its length limit.
	NoticeCutShort Notice = "cut_short"
	// NoticeNotStored: the answer could not be written to the database.
	NoticeNotStored Notice = "not_stored"
	// NoticeSmallTalk: code answered a greeting, thanks or a question on the assistant, so there is nothing for a badge to weigh.
	NoticeSmallTalk Notice = "small_talk"
)

// Help is offered with an answer of ModeUnknown.
type Help struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	Phone string `json:"phone,omitempty"`
	URL   string `json:"url,omitempty"`
	// Summary is plain text for the user to copy into a message.
	Summary string `json:"summary"`
}
