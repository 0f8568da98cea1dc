package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/openai/openai-go/v3"

	"lotse/agent/llm"
	"lotse/agent/llm/remote"
)

// Chat implements llm.Provider. Stream may be nil.
func (p *Provider) Chat(ctx context.Context, req llm.Request, stream func(llm.Chunk)) (llm.Reply, error) {
	ctx, e, err := p.options.Begin(ctx)
	if err != nil {
		return llm.Reply{}, err
	}
	defer e.End()
	service := sdk.NewChatCompletionService(sdkOptions(p.options, e, remote.Retries)...)
	for rests := 0; ; {
		used := p.learn(func(*dialect) {})
		var r reader
		chunks := service.NewStreaming(ctx, p.request(req, used))
		for chunks.Next() {
			if chunk := r.add(chunks.Current()); stream != nil && chunk != (llm.Chunk{}) {
				stream(chunk)
			}
		}
		err := chunks.Err()
		_ = chunks.Close() // All that counts has been read.
		if err == nil && r.finish == "" {
			err = remote.ErrUnfinished
		}
		reply := r.whole()
		reply.Endpoint, reply.Payload = e.Endpoint, e.Payload
		if err != nil && reply.Content == "" && reply.Thinking == "" {
			if adapted := p.learn(func(d *dialect) { d.adaptFrom(used, e) }); adapted != used {
				continue
			}
			if e.Rested(err, rests) {
				rests++
				continue
			}
		}
		if reply.Thinking != "" && !p.options.Think {
			p.learn(func(d *dialect) { d.thinks = true })
		}
		if err == nil && r.finish == "content_filter" {
			return reply, e.Declined()
		}
		return reply, e.Explain(err)
	}
}

// adaptFrom leaves alone what another request has changed meanwhile, which may be the very remedy.
func (d *dialect) adaptFrom(used dialect, e *remote.Exchange) {
	if *d == used {
		d.adapt(e)
	}
}

// reader puts a reply together from its chunks.
type reader struct {
	reply  llm.Reply
	finish string
	// indexes are the server's numbers of reply.Calls.
	indexes []int64
	// field is the one that the reasoning came in, and extras are the calls' extra_content.
	field  string
	extras map[string]json.RawMessage
}

func (r *reader) add(c sdk.ChatCompletionChunk) (chunk llm.Chunk) {
	if u := c.Usage; u.PromptTokens > 0 {
		r.reply.PromptTokens, r.reply.CachedTokens, r.reply.OutputTokens = int(u.PromptTokens), int(u.PromptTokensDetails.CachedTokens), int(u.CompletionTokens)
	}
	if len(c.Choices) == 0 {
		return chunk
	}
	delta := c.Choices[0].Delta
	r.finish = cmp.Or(c.Choices[0].FinishReason, r.finish)
	chunk.Content = delta.Content + delta.Refusal
	// llama.cpp and older vLLM use the first name, Ollama and newer vLLM the second.
	for _, field := range []string{"reasoning_content", "reasoning"} {
		if json.Unmarshal([]byte(delta.JSON.ExtraFields[field].Raw()), &chunk.Thinking) == nil && chunk.Thinking != "" {
			r.field = field
			break
		}
	}
	for _, piece := range delta.ToolCalls {
		r.addCall(piece)
	}
	r.reply.Content += chunk.Content
	r.reply.Thinking += chunk.Thinking
	return chunk
}

// addCall goes by the id where there is one, since some servers give every call the index 0.
func (r *reader) addCall(piece sdk.ChatCompletionChunkChoiceDeltaToolCall) {
	at := -1
	for i := range slices.Backward(r.indexes) {
		if r.indexes[i] == piece.Index && (piece.ID == "" || piece.ID == r.reply.Calls[i].ID) {
			at = i
			break
		}
	}
	if at < 0 {
		at, r.indexes, r.reply.Calls = len(r.indexes), append(r.indexes, piece.Index), append(r.reply.Calls, llm.ToolCall{ID: piece.ID})
	}
	call := &r.reply.Calls[at]
	call.Name, call.Arguments = cmp.Or(call.Name, piece.Function.Name), append(call.Arguments, piece.Function.Arguments...)
	if extra := []byte(piece.JSON.ExtraFields["extra_content"].Raw()); json.Valid(extra) {
		if r.extras == nil {
			r.extras = map[string]json.RawMessage{}
		}
		r.extras[call.ID] = extra
	}
}

func (r *reader) whole() llm.Reply {
	reply := r.reply
	reply.CutShort = r.finish == "length"
	if reply.Calls = remote.Finish(reply.Calls, reply.CutShort); len(reply.Calls) > 0 && (r.field != "" || r.extras != nil) {
		kept := replay{Calls: r.extras}
		if r.field != "" {
			kept.Message = map[string]string{r.field: reply.Thinking}
		}
		reply.Calls[0].Replay, _ = json.Marshal(kept) // Its parts are strings and valid JSON.
	}
	return reply
}
