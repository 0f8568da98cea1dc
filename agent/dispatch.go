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

// tool is one of Lotse's own. None changes anything: a plan waits for the user.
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

func findTool(name string) (tool, bool) {
	for _, t := range tools() {
		if t.Name == name {
			return t, true
		}
	}
	return tool{}, false
}

// canGive reports whether a tool has anything to give in this turn.
func (t *turn) canGive(tool tool) bool {
	return (!tool.page || t.req.Page != nil) && (tool.usable == nil || tool.usable(t)) && (tool.names == nil || len(tool.names(t)) > 0)
}

// options are the declared tools that can give something, for the constrained path.
func (t *turn) options() []prompt.Option {
	var options []prompt.Option
	core, skills := t.declared()
	for _, tool := range core {
		if !t.canGive(tool) {
			continue
		}
		option := prompt.Option{Tool: tool.Tool}
		if tool.names != nil && len(tool.Params) > 0 {
			if names := tool.names(t); len(names) <= maxNames {
				option.Names = map[string][]string{tool.Params[0].Name: append(names, "none")}
			}
		}
		options = append(options, option)
	}
	for _, s := range skills {
		options = append(options, prompt.Option{Tool: llm.Tool{Name: s.Name, Schema: s.Schema.Grammar()}})
	}
	return options
}

const repeatedCall = "You made this call before. Its result is above."

func ended(use history.ToolUse, status history.ToolStatus, result string) history.ToolUse {
	use.Status, use.Result = status, result
	return use
}

// dispatch is the one place where a call from the model is checked and run.
func (t *turn) dispatch(ctx context.Context, call llm.ToolCall) history.ToolUse {
	use := history.ToolUse{CallID: call.ID, Name: call.Name}
	if json.Valid(call.Arguments) {
		use.Arguments = call.Arguments
	}
	if call.Name == prompt.GeneralPacket || call.Name == prompt.ContextPacket {
		return ended(use, history.ToolRepeated, "You already have this, above.")
	}
	if s := t.skills.find(call.Name); s != nil {
		return t.dispatchSkill(ctx, s, use, call.Arguments)
	}
	tool, known := findTool(call.Name)
	if call.Name == findTools && t.skills.compact {
		tool, known = finder(), true
	}
	args, err := validate(tool.Tool, call.Arguments)
	if known && err == nil {
		use.Arguments, _ = json.Marshal(args) // strings and ints always encode, with sorted keys
	}
	switch barred, isBarred := t.skills.barred[call.Name]; {
	case t.calledBefore(use):
		return ended(use, history.ToolRepeated, repeatedCall)
	case isBarred:
		t.noteUnsent(barred.skill)
		use.Source = string(barred.skill.Source)
		return ended(use, history.ToolRejected, fault.Message(barred.why))
	case !known && t.skills.compact:
		return ended(use, history.ToolUnknown, "There is no tool of this name. "+findTools+" finds those that exist.")
	case !known:
		return ended(use, history.ToolUnknown, "There is no tool of this name.")
	case err != nil:
		return ended(use, history.ToolRejected, err.Error())
	}

	var detail string
	if len(tool.Params) > 0 && tool.Name != emitPlan {
		detail = shorten(t.sources().Filter.Clean(args.text(tool.Params[0].Name)), maxDetail)
	}
	done := t.step(tool.Name, detail)
	if tool.Name == findTools {
		use.Status = history.ToolDiscovery
		use.Search, use.Result = t.searchTools(ctx, args.text("query"))
		done(true)
		return use
	}
	t.shelf.named = nil
	result, err := tool.run(ctx, t, args)
	t.shelf.notePattern(args.text("selector"))
	done(err == nil)
	if err != nil {
		t.agent.log.Debug("a tool failed", "tool", tool.Name, "kind", fault.KindOf(err))
		return ended(use, history.ToolFailed, fault.Message(err))
	}
	if tool.Name == emitPlan {
		return ended(use, history.ToolPlanned, result)
	}
	return ended(use, history.ToolExecuted, result)
}

// calledBefore reports whether the prompt holds this call's result, and no write has come since.
func (t *turn) calledBefore(use history.ToolUse) bool {
	same := func(o history.ToolUse) bool {
		return o.Name == use.Name && strings.EqualFold(string(o.Arguments), string(use.Arguments))
	}
	from := max(t.forgotten, t.skills.stale)
	return from == 0 && slices.ContainsFunc(t.record.Lookups, same) ||
		slices.ContainsFunc(t.record.Calls[from:], func(call history.ModelCall) bool { return slices.ContainsFunc(call.Tools, same) })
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
