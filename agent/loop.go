package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/prompt"
	"lotse/store/catalog"
	"lotse/store/history"
)

const (
	// maxRounds is how often the model may call tools before it has to answer.
	maxRounds = 5
	// maxCallsInRound bounds the calls of one reply.
	maxCallsInRound = 4
	// minResultTokens is the least room in which another result is worth having.
	minResultTokens = 200
	// retryTemperature lets a second try differ from the first.
	retryTemperature = 0.5
)

var (
	// errNoReply wraps the failure of a call from which nothing arrived.
	errNoReply = errors.New("no reply")
	errEmpty   = errors.New("the model's reply was empty twice")
)

// loop asks the model until it answers. With an error, the draft is what had been streamed.
func (t *turn) loop(ctx context.Context) (answer.Draft, error) {
	var (
		rounds            int
		concluding        bool
		retried, shrunken bool
	)
	for {
		reply, err := t.call(ctx, t.request(concluding, retried))
		switch {
		case errors.Is(err, llm.ErrOverflow) && !shrunken && len(t.record.Reviews) == 0:
			shrunken, concluding = true, false
			t.shrink()
		case err != nil:
			return reply.draft, err
		case len(reply.calls) > 0 && !concluding:
			rounds++
			repeated := t.runRound(ctx, reply)
			if t.halted() != nil {
				t.plan = nil
				return t.tellOutcome(), ctx.Err()
			}
			if repeated || rounds >= maxRounds || t.room() < minResultTokens {
				concluding = true
				t.prompt.Conclude()
			}
		case reply.spoke:
			return reply.draft, nil
		case !retried:
			retried = true
		case concluding:
			return answer.Draft{NoAnswer: true}, nil
		default:
			return answer.Draft{}, errEmpty
		}
	}
}

// request offers the tools natively or through a schema. A concluding request
// allows only an answer; it keeps the declarations, which the cache begins with.
func (t *turn) request(concluding, retry bool) llm.Request {
	req := t.prompt.Request()
	req.MaxTokens = prompt.AnswerTokens
	switch {
	case concluding:
		req.Schema = prompt.Schema(nil)
	case !t.prompt.Native:
		req.Schema = prompt.Schema(t.options())
	}
	if retry {
		req.Temperature = retryTemperature
	}
	return req
}

// runRound runs a reply's calls, and reports whether the model only repeated itself.
func (t *turn) runRound(ctx context.Context, r reply) (repeated bool) {
	calls := r.calls[:min(len(r.calls), maxCallsInRound)]
	results := make([]string, len(calls))
	share := max(t.room()/(len(calls)+1), minResultTokens/2)
	record := &t.record.Calls[len(t.record.Calls)-1]
	repeated = true
	for i := range calls {
		if calls[i].ID == "" {
			calls[i].ID = fmt.Sprintf("call_%d_%d", len(t.record.Calls), i+1)
		}
		use := t.dispatch(ctx, calls[i])
		if use.Status == history.ToolExecuted && !slices.Contains(record.Declared, use.Name) {
			use.Status = history.ToolFallback
		}
		use.Repaired, use.Result = r.repaired, clip(use.Result, share)
		record.Tools = append(record.Tools, use)
		results[i] = use.Result
		repeated = repeated && use.Status == history.ToolRepeated
	}
	t.prompt.AddRound(r.thinking, calls, results)
	return repeated
}

func (t *turn) room() int { return t.budget.Room(t.prompt.Request()) }

// share is the most that one result may take of the room.
func (t *turn) share() int { return max(t.room(), minResultTokens) / 2 }

// shrink starts over with less, after the server found the prompt longer than we
// had estimated. What is left out is announced like anything else that does not fit.
func (t *turn) shrink() {
	t.budget = prompt.Budget{Window: t.budget.Window / 2}
	t.shelf.notes = nil
	t.prompt = prompt.Prompt{
		Literals: t.prompt.Literals, Native: t.prompt.Native,
		Outline: clip(t.prompt.Outline, t.budget.Window/8),
	}
	t.chooseCatalog()
	t.selectTools(t.skills.selected)
	t.preload()
	t.offer()
	t.suggest()
	t.forgotten = len(t.record.Calls)
}

// clip cuts text to about that many tokens, and says that it did.
func clip(text string, tokens int) string {
	size := catalog.EstimateTokens(text)
	if size <= tokens {
		return text
	}
	kept := strings.ToValidUTF8(text[:len(text)*tokens/size], "")
	if line := strings.LastIndexByte(kept, '\n'); line > len(kept)/2 {
		kept = kept[:line]
	}
	return kept + "\n(The rest did not fit and is left out.)"
}

// shorten cuts text to that many characters.
func shorten(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return string(runes[:characters-1]) + "…"
	}
	return text
}
