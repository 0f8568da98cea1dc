package prompt

import (
	"encoding/json"
	"slices"
	"strings"

	"lotse/agent/llm"
)

// The two packets of injected context. They are never declared as tools.
const (
	GeneralPacket = "get_general_kb"
	ContextPacket = "get_context"
)

// Prompt is all that the model is told in one turn.
type Prompt struct {
	Literals
	// Native is true where the model has tool calls. Elsewhere tool messages are
	// dropped unseen, so packets and results go as labelled text, and the model
	// chooses through a schema.
	Native bool
	Tools  []llm.Tool
	// HasSkills is true where the application has tools of its own, and Compact where they must be searched for.
	HasSkills, Compact bool
	// Skills are a line each, for a model without tool calls. They stand with the page.
	Skills []string

	General Preloaded
	History []Exchange
	// Shed counts the oldest turns that History leaves out.
	Shed    int
	View    Preloaded
	Zones   []Target
	Outline string
	// Pinned are the user's notes on themselves that go with every question.
	Pinned []string

	Found Found
	// Suggested are the tools that may fit the question.
	Suggested []string
	// Result is what code looked up with a skill. Its ID gives the arguments.
	Result   *Note
	Question string
	// Task is true where the question reads like something to be done.
	Task bool

	rounds []llm.Message
}

// Note is a passage or a plan, under the id by which the model refers to it.
type Note struct{ ID, Title, Text string }

// Preloaded is the Knowledge of one scope, and the titles of what did not fit.
type Preloaded struct {
	Notes   []Note
	LeftOut []string
}

// Target is something that the model may point at.
type Target struct{ Label, About string }

// Exchange is an earlier turn.
type Exchange struct{ Question, Answer string }

// Found is what was looked up for the question.
type Found struct {
	// Notes are the passages that were not loaded before; Quotes are the sentences closest to the question.
	Notes   []Note
	Quotes  []Note
	Plans   []Note
	Targets []Target
	// Forms are those that the passages name, each with its fields.
	Forms []Target
	// Lines are those of the page's text that bear on the question.
	Lines []string
	// Done are the steps of a task that is under way, and Banner what the page last said.
	Done   []string
	Banner string
	// Own are the user's other notes that match the question.
	Own []string
	// Uncovered are the question's subjects that no source mentions.
	Uncovered []string
}

// Notes renders notes as a tool's result.
func Notes(notes []Note) string { return strings.TrimSpace(render("notes", notes)) }

// Signature is a tool as the standing instructions list it for a model without tool calls.
func Signature(tool llm.Tool) string { return render("signature", tool) }

// Prefix is the request up to the page's packet. Rendered, it is the beginning
// of every request of the turn, and so the thing to warm.
func (p *Prompt) Prefix() llm.Request {
	messages := []llm.Message{{Role: llm.RoleSystem, Content: render("system", p)}}
	messages = append(messages, p.packet(GeneralPacket, "general")...)
	messages = append(messages, p.says(render("got_general", p)))
	for _, e := range p.History {
		messages = append(messages, user(e.Question), p.says(e.Answer))
	}
	req := llm.Request{Messages: append(messages, p.packet(ContextPacket, "context")...)}
	if p.Native {
		req.Tools = p.Tools
	}
	return req
}

// Request is the whole prompt so far.
func (p *Prompt) Request() llm.Request {
	req := p.Prefix()
	// Gemma 4 closes the turn that holds a packet only when some text follows it.
	req.Messages = append(req.Messages, p.says(render("got_context", p)), user(render("question", p)))
	req.Messages = append(req.Messages, p.rounds...)
	return req
}

// Blocks are what authors wrote, and other turns therefore repeat, within the messages that change from turn to turn.
func (p *Prompt) Blocks() []string {
	blocks := []string{render("notes", p.View.Notes), strings.Join(p.Skills, "\n")}
	for _, n := range slices.Concat(p.Found.Notes, p.Found.Plans) {
		blocks = append(blocks, n.Text)
	}
	for i, block := range blocks {
		blocks[i] = llm.Defuse(block)
	}
	return blocks
}

// AddRound appends the model's calls and their results, one for each.
func (p *Prompt) AddRound(thinking string, calls []llm.ToolCall, results []string) {
	if p.Native {
		p.rounds = append(p.rounds, llm.Message{Role: llm.RoleAssistant, Thinking: thinking, Calls: calls})
	}
	for i, call := range calls {
		if p.Native {
			p.rounds = append(p.rounds, llm.Message{Role: llm.RoleTool, CallID: call.ID, ToolName: call.Name, Content: results[i]})
			continue
		}
		p.rounds = append(p.rounds,
			llm.Message{Role: llm.RoleAssistant, Content: encode(choice{Tool: call.Name, Arguments: call.Arguments})},
			user(render("result", struct{ Name, Text string }{call.Name, results[i]})))
	}
}

// Conclude tells the model that it has had its last tool.
func (p *Prompt) Conclude() {
	text := render("conclude", p)
	if n := len(p.rounds); n > 0 && p.rounds[n-1].Role == llm.RoleUser {
		p.rounds[n-1].Content += "\n\n" + text // Gemma 3's turns must alternate
		return
	}
	p.rounds = append(p.rounds, user(text))
}

func (p *Prompt) packet(name, part string) []llm.Message {
	if !p.Native {
		return []llm.Message{user("(" + name + ")\n" + render(part, p))}
	}
	id := "injected_" + part
	return []llm.Message{
		user(render("ask_"+part, p)),
		{Role: llm.RoleAssistant, Calls: []llm.ToolCall{{ID: id, Name: name, Arguments: json.RawMessage("{}")}}},
		{Role: llm.RoleTool, CallID: id, ToolName: name, Content: render(part, p)},
	}
}

// IsOurs reports whether text only repeats what the prompt has the model say after a packet.
func IsOurs(text string) bool {
	return text == render("got_general", nil) || text == render("got_context", nil)
}

// says is an earlier reply, in the form that the next one is to have.
func (p *Prompt) says(text string) llm.Message {
	if !p.Native {
		text = encode(choice{Answer: text})
	}
	return llm.Message{Role: llm.RoleAssistant, Content: text}
}

func user(text string) llm.Message { return llm.Message{Role: llm.RoleUser, Content: text} }
