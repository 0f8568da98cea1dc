package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/prompt"
	"lotse/agent/task"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	maxArgument = 500
	maxLines    = 8000
	maxDetail   = 80
	// maxNames bounds an enum. Beyond it the model writes the name, and a wrong one gets the nearest.
	maxNames = 60
)

// tool is something that the model can call. None changes anything: a plan waits for the user.
type tool struct {
	llm.Tool
	// page is true for a reader, which needs a browser.
	page bool
	// names lists what exists for the first parameter. With none, the tool has nothing to give.
	names func(*turn) []string
	// usable is false in a turn where the tool has nothing to give. It may be nil.
	usable func(*turn) bool
	run    func(context.Context, *turn, arguments) (string, error)
}

// arguments have been validated: each is declared, and a string or an int as declared.
type arguments map[string]any

func (a arguments) text(name string) string {
	s, _ := a[name].(string)
	return s
}

// tools is the same list in every turn, since a prompt's cache begins with it.
func tools() []tool {
	return slices.Concat(knowledgeTools(), contextTools(), registryTools(), pageTools(), planTools())
}

func declarations() []llm.Tool {
	var declared []llm.Tool
	for _, t := range tools() {
		declared = append(declared, t.Tool)
	}
	return declared
}

func findTool(name string) (tool, bool) {
	for _, t := range tools() {
		if t.Name == name {
			return t, true
		}
	}
	return tool{}, false
}

// options are the tools that can give something in this turn, for the constrained path.
func (t *turn) options() []prompt.Option {
	var options []prompt.Option
	for _, tool := range tools() {
		option := prompt.Option{Tool: tool.Tool}
		if tool.page && t.req.Page == nil || tool.usable != nil && !tool.usable(t) {
			continue
		}
		if tool.names != nil {
			names := tool.names(t)
			if len(names) == 0 {
				continue
			}
			if len(tool.Params) > 0 && len(names) <= maxNames {
				option.Names = map[string][]string{tool.Params[0].Name: append(names, "none")}
			}
		}
		options = append(options, option)
	}
	return options
}

// dispatch is the one place where a call from the model is checked and run.
func (t *turn) dispatch(ctx context.Context, call llm.ToolCall) history.ToolUse {
	use := history.ToolUse{CallID: call.ID, Name: call.Name}
	end := func(status history.ToolStatus, result string) history.ToolUse {
		use.Status, use.Result = status, result
		return use
	}
	if json.Valid(call.Arguments) {
		use.Arguments = call.Arguments
	}
	if call.Name == prompt.GeneralPacket || call.Name == prompt.ContextPacket {
		return end(history.ToolRepeated, "You already have this, above.")
	}
	tool, known := findTool(call.Name)
	args, err := validate(tool.Tool, call.Arguments)
	if known && err == nil {
		use.Arguments, _ = json.Marshal(args) // strings and ints always encode, with sorted keys
	}
	switch {
	case t.calledBefore(use):
		return end(history.ToolRepeated, "You made this call before. Its result is above.")
	case !known:
		return end(history.ToolUnknown, "There is no tool of this name.")
	case err != nil:
		return end(history.ToolRejected, err.Error())
	}

	var detail string
	if len(tool.Params) > 0 && tool.Name != emitPlan {
		detail = shorten(t.sources().Filter.Clean(args.text(tool.Params[0].Name)), maxDetail)
	}
	done := t.step(tool.Name, detail)
	t.shelf.named = nil
	result, err := tool.run(ctx, t, args)
	t.shelf.notePattern(args.text("selector"))
	done(err == nil)
	if err != nil {
		t.agent.log.Debug("a tool failed", "tool", tool.Name, "kind", fault.KindOf(err))
		return end(history.ToolFailed, fault.Message(err))
	}
	return end(history.ToolExecuted, result)
}

func (t *turn) calledBefore(use history.ToolUse) bool {
	for _, call := range t.record.Calls[t.forgotten:] {
		if slices.ContainsFunc(call.Tools, func(o history.ToolUse) bool {
			return o.Name == use.Name && strings.EqualFold(string(o.Arguments), string(use.Arguments))
		}) {
			return true
		}
	}
	return false
}

// validate keeps the declared arguments, in their declared types. No server does this for us.
func validate(tool llm.Tool, raw json.RawMessage) (arguments, error) {
	var given map[string]any
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, fault.New(fault.Invalid, "The arguments of %s must be a JSON object.", tool.Name)
	}
	args := arguments{}
	for _, p := range tool.Params {
		var text string
		switch v := given[p.Name].(type) {
		case nil:
		case string, float64, bool:
			text = strings.TrimSpace(fmt.Sprint(v))
		default:
			if !p.Lines {
				return nil, fault.New(fault.Invalid, "The argument %s of %s must be a single %s.", p.Name, tool.Name, p.Type)
			}
			text = task.Lines(v)
		}
		limit := maxArgument
		if p.Lines {
			limit = maxLines
		}
		switch {
		case text == "" && p.Required:
			return nil, fault.New(fault.Invalid, "%s needs the argument %s.", tool.Name, p.Name)
		case text == "":
		case len([]rune(text)) > limit:
			return nil, fault.New(fault.TooLarge, "The argument %s is longer than %d characters. Shorten it.", p.Name, limit)
		case p.Type == "integer":
			n, err := strconv.Atoi(text)
			if err != nil {
				return nil, fault.New(fault.Invalid, "The argument %s of %s must be a whole number.", p.Name, tool.Name)
			}
			args[p.Name] = n
		default:
			args[p.Name] = text
		}
	}
	return args, nil
}
