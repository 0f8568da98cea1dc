package agent

import (
	"regexp"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/prompt"
)

var (
	// wrapper matches the tag of a call or a result, where prose ends.
	wrapper = regexp.MustCompile(`<\|?(?:tool_call|tool_response|start_function_call)`)
	// halfTag is an end that may grow into a wrapper.
	halfTag = regexp.MustCompile(`<\|?[a-z_]*$`)
	// leadIn is a lone clause that only announces what follows it.
	leadIn = regexp.MustCompile(`^[^.!?\d]*:\s*$`)
)

func cutAtWrapper(text string) (before string, found bool) {
	if at := wrapper.FindStringIndex(text); at != nil {
		return text[:at[0]], true
	}
	return text, false
}

// speech picks the words meant for the user out of a reply as it grows. Both
// ways of calling pass through it, since a model may ignore the one it was offered.
type speech struct {
	writer  *answer.Writer
	content string
	// written is how much of the prose the writer has had.
	written int
}

func (s *speech) add(chunk string) {
	s.content += chunk
	if text, ok := prompt.AnswerSoFar(s.content); ok {
		text, _ = cutAtWrapper(text)
		s.write(halfTag.ReplaceAllString(text, ""))
		return
	}
	text, _ := cutAtWrapper(s.content)
	if at := llm.CallStart(text); at >= 0 {
		text = text[:at]
	}
	// The last word may be the beginning of a call, and so may a brace before it.
	text = text[:strings.LastIndexAny(text, " \n")+1]
	if lead := strings.TrimSpace(text); lead != "" && !strings.ContainsAny(lead[:1], "{`") {
		s.write(text)
	}
}

func (s *speech) isAnswer() bool {
	_, ok := prompt.AnswerSoFar(s.content)
	return ok
}

// finish writes what was held back, if the reply is whole, and reports whether there was any prose.
func (s *speech) finish(whole bool) bool {
	text, ok := prompt.AnswerSoFar(s.content)
	if !ok {
		if text = s.content; !whole || strings.HasPrefix(strings.TrimSpace(text), "{") {
			return s.written > 0
		}
	}
	text, cut := cutAtWrapper(text)
	if cut && leadIn.MatchString(text) {
		return false
	}
	s.write(text)
	return strings.TrimSpace(text) != ""
}

func (s *speech) write(prose string) {
	if len(prose) > s.written {
		s.writer.Write(prose[s.written:])
		s.written = len(prose)
	}
}
