package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/agent/prompt"
	"lotse/store/history"
)

var errLooping = errors.New("the model repeats itself")

// reply is what came of one model call: tool calls, or an answer, or neither.
type reply struct {
	calls    []llm.ToolCall
	repaired bool
	thinking string
	spoke    bool
	draft    answer.Draft
}

// call makes one model call, streams what the user may see of it, and records it.
func (t *turn) call(ctx context.Context, req llm.Request) (reply, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sources := t.sources()
	streamed := false
	writer := answer.NewWriter(sources, func(text page.Text) {
		streamed = true
		t.emit(page.Event{Text: &text})
	})
	thinking := answer.Thinking{Filter: sources.Filter}
	speech := speech{writer: writer}

	done := t.step("think", "")
	began := time.Now()
	var firstToken time.Duration
	got, err := t.chat(ctx, req, func(chunk llm.Chunk) {
		if firstToken == 0 {
			firstToken = time.Since(began)
		}
		t.think(thinking.Write(chunk.Thinking))
		if speech.add(chunk.Content); writer.Looping() {
			stop(errLooping)
		}
	})
	if errors.Is(context.Cause(ctx), errLooping) {
		err = nil
	}
	t.think(thinking.Close())
	t.recordCall(got, err, firstToken, time.Since(began))
	done(err == nil)
	if err != nil && firstToken == 0 {
		return reply{}, fmt.Errorf("%w: %w", errNoReply, err)
	}

	r := reply{calls: got.Calls, thinking: got.Thinking}
	if len(r.calls) == 0 && !speech.isAnswer() {
		if call, ok := llm.RepairCall(got.Content, func(name string) bool { return t.isCall(got.Content, name) }); ok {
			r.calls, r.repaired = []llm.ToolCall{call}, req.Schema == nil
		}
	}
	for _, call := range r.calls {
		record := &t.record.Calls[len(t.record.Calls)-1]
		record.Requested = append(record.Requested, shorten(call.Name, maxDetail))
	}
	if len(r.calls) == 0 || err != nil {
		r.spoke = speech.finish(err == nil)
		r.draft = writer.Close()
	}
	if streamed && !r.spoke && err == nil {
		t.emit(page.Event{Text: &page.Text{Reset: true}})
	}
	if got.CutShort && r.spoke {
		t.notice(history.NoticeCutShort)
	}
	return r, err
}

// isCall takes a name for a tool's when it is one, or when the whole reply has the shape of a call.
func (t *turn) isCall(content, name string) bool {
	_, known := findTool(name)
	return known || t.skills.find(name) != nil || name == findTools && t.skills.compact ||
		name == prompt.GeneralPacket || name == prompt.ContextPacket || llm.CallStart(strings.TrimSpace(content)) == 0
}

func (t *turn) waiting() func(bool) {
	var done func(bool)
	return func(waiting bool) {
		if waiting {
			done = t.step("wait", "")
		} else {
			done(true)
		}
	}
}

func (t *turn) think(text string) {
	if text != "" {
		t.record.Thinking += text
		t.emit(page.Event{Thinking: text})
	}
}

func (t *turn) recordCall(got llm.Reply, err error, firstToken, took time.Duration) {
	call := history.ModelCall{
		Provider: t.model.Provider, Model: t.model.Name, Endpoint: got.Endpoint, Payload: got.Payload, Blocks: t.prompt.Blocks(),
		TemplateVersion: prompt.Version, Literals: t.prompt.Map(),
		Compact: t.skills.compact, Declared: t.declaredNames(),
		Content: got.Content, Thinking: got.Thinking,
		PromptTokens: got.PromptTokens, CachedTokens: got.CachedTokens, OutputTokens: got.OutputTokens,
		FirstToken: firstToken, Duration: took,
	}
	if err != nil {
		call.Error = err.Error()
	}
	t.record.Calls = append(t.record.Calls, call)
	t.timeCall(firstToken, took)
}
