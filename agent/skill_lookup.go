package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/prompt"
	"lotse/agent/skill"
	"lotse/agent/support"
	"lotse/agent/task"
	"lotse/store/history"
)

// A small model does not take up a skill by itself, and invents arguments. So code cuts the
// values out of the question, runs a read that plainly fits, and asks only about a close call.
// It never begins a write.

// maxQuotedResult is the characters of a result that code will show in place of an answer.
const maxQuotedResult = 600

// maxFields bounds the parameters that a model is asked about.
const maxFields = 6

var asksToRead = regexp.MustCompile(`(?i)\b(?:look(?: \S+)? up|search|find|check|get me|give me|tell me|show|list|such\pL*|prüf\pL*|zeig\pL*|nachschlagen|busc\pL+|consult\pL+|muestr\pL+)\b`)

// fitting is a read that may answer the question, with the values that the question has for it.
type fitting struct {
	skill  *skill.Skill
	values []string
	// plain is true where the values show by their form, and the skill covers all else that is asked.
	plain bool
}

func (t *turn) fittingReads() []fitting {
	if t.req.Continues != "" || t.kind == task.HowTo || t.kind == task.Order && !asksToRead.MatchString(t.asked) {
		return nil
	}
	if place, ok := certain(t.lookup.places); ok && place.Sought {
		return nil
	}
	before := t.followedUp(t.asked)
	var fits []scored[fitting]
	for _, m := range t.skills.matched {
		if !m.item.Reads() || !m.item.Described() {
			continue
		}
		about := skill.Text(m.item.Purpose())
		values, plain := skill.Mentions(t.asked, about)
		rest := without(t.asked, values)
		if before != "" {
			mentioned, _ := skill.Mentions(before, about)
			rest += " " + without(before, mentioned)
		}
		cover := support.Match(asksToRead.ReplaceAllString(rest, ""), about)
		needs := slices.ContainsFunc(m.item.Schema.Params(), func(p skill.Param) bool { return p.Required && len(p.Choices) == 0 })
		// With nothing that is plainly a value, a passage on the subject is the likelier answer.
		if cover < offerScore || needs && len(values) == 0 || !plain && (t.documented() || m.score < likelyScore || len(values) > 1) {
			continue
		}
		fits = append(fits, scored[fitting]{fitting{m.item, values, cover >= certainScore && (plain || len(values) == 0)}, m.score})
	}
	var best []fitting
	for _, f := range fits {
		if f.score >= fits[0].score-closeMatch {
			best = append(best, f.item)
		}
	}
	return best
}

func without(text string, values []string) string {
	for _, value := range values {
		text = strings.ReplaceAll(text, value, " ")
	}
	return text
}

// lookUpBySkill runs the read that the question asks for, if any, and puts its result beside the question.
func (t *turn) lookUpBySkill(ctx context.Context) bool {
	fits := t.fittingReads()
	if len(fits) > 1 || len(fits) == 1 && !fits[0].plain {
		choice := prompt.Choice{Part: prompt.ChooseTool, None: true}
		for _, f := range fits {
			choice.Options = append(choice.Options, prompt.Target{Label: f.skill.Name, About: f.skill.About()})
		}
		chosen, _ := t.choose(ctx, choice)
		fits = slices.DeleteFunc(fits, func(f fitting) bool { return f.skill.Name != chosen.Pick })
	}
	if len(fits) == 0 {
		return false
	}
	f := fits[0]
	args := t.takeArguments(ctx, f)
	raw, _ := json.Marshal(args) // a map of strings always encodes
	if _, err := f.skill.Schema.Check(raw); err != nil {
		return false
	}
	use := t.dispatch(ctx, llm.ToolCall{ID: "lookup", Name: f.skill.Name, Arguments: raw})
	t.record.Lookups = append(t.record.Lookups, use)
	t.prompt.Result = &prompt.Note{ID: skill.Plain(string(raw)), Title: f.skill.Title, Text: clip(skill.Plain(use.Result), t.share())}
	t.prompt.Found.Uncovered, t.prompt.Task = nil, false
	if !t.skills.compact {
		t.prompt.Suggested = nil
	}
	if f.plain && t.record.Evidence.ToolResults > 0 {
		t.prompt.Found = prompt.Found{Own: t.prompt.Found.Own} // a small model mixes in whatever else it is shown
	}
	return true
}

// takeArguments gives the parameters only values that stand in the question.
func (t *turn) takeArguments(ctx context.Context, f fitting) map[string]string {
	args := map[string]string{}
	var open, needed []string
	values := slices.Clone(f.values)
	for _, p := range f.skill.Schema.Params() {
		switch at := slices.IndexFunc(p.Choices, func(c string) bool { return task.Stands(c, t.asked) }); {
		case at >= 0:
			args[p.Name] = p.Choices[at]
			values = slices.DeleteFunc(values, func(v string) bool { return task.Same(v, p.Choices[at]) })
		case len(p.Choices) > 0 || p.Type == "boolean" || p.Type == "object":
		case p.Required:
			open, needed = append(open, p.Name), append(needed, p.Name)
		case len(open) < maxFields:
			open = append(open, p.Name)
		}
	}
	switch {
	case len(values) == 0 || len(open) == 0:
	case len(values) == 1 && (len(needed) == 1 || len(open) == 1):
		args[open[0]] = values[0]
	default:
		choice := prompt.Choice{Part: prompt.ChooseArguments, Fields: open, None: len(open) > 1 || len(needed) == 0, Tool: f.skill.Signature()}
		for _, value := range values {
			choice.Options = append(choice.Options, prompt.Target{Label: value})
		}
		chosen, _ := t.choose(ctx, choice)
		for _, name := range open {
			if at := slices.Index(values, chosen.Values[name]); at >= 0 {
				args[name], values = values[at], slices.Delete(values, at, at+1)
			}
		}
	}
	return args
}

// tellLookup keeps a model from making up what code's lookup did not find, and from losing what it did.
func (t *turn) tellLookup(d answer.Draft) answer.Draft {
	result, e := t.prompt.Result, t.record.Evidence
	if result == nil || len(t.record.Reviews) > 0 || t.plan != nil {
		return d
	}
	words := t.skillPhrases()
	told := answer.Draft{Withheld: d.Withheld, Claims: 1}
	switch {
	case e.ToolResults == 0 && e.Observations == 0:
		form := words.nothing
		if t.record.Lookups[0].Status != history.ToolExecuted {
			form = words.unread
		}
		note := answer.StripReferences(fmt.Sprintf(form, literal(result.Title)))
		if len(d.Citations) > 0 && !d.NoAnswer {
			d.Text, d.Markup = note+"\n\n"+d.Text, note+"\n\n"+d.Markup
			return d
		}
		told.NoAnswer = true
		told.Say(note)
	case e.ToolResults == 1 && len(result.Text) <= maxQuotedResult && result.Text == t.shelf.results[0] && saysNothing(d):
		told.Say(fmt.Sprintf(words.found, literal(result.Title)) + "\n\n- " + strings.ReplaceAll(literal(result.Text), "\n", "\n- "))
	default:
		return d
	}
	return told
}

// prefersSkill reports whether a described skill fits an order so well that the model should see it before code guesses at steps.
func (t *turn) prefersSkill() bool {
	_, planned := certain(t.lookup.plans)
	return !planned && slices.ContainsFunc(t.skills.matched, func(m scored[*skill.Skill]) bool {
		return m.score >= likelyScore && m.item.Described() && m.item.Reads() == asksToRead.MatchString(t.asked)
	})
}

// triedSkill reports whether the model has called one.
func (t *turn) triedSkill() bool {
	return slices.ContainsFunc(t.record.Calls, func(c history.ModelCall) bool {
		return slices.ContainsFunc(c.Tools, func(use history.ToolUse) bool { return use.Source != "" })
	})
}
