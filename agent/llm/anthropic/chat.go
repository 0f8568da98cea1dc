package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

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
	service := sdk.NewMessageService(p.sdkOptions(e, remote.Retries)...)
	var try attempt
	for rests := 0; ; {
		var r reader
		events := service.NewStreaming(ctx, p.request(req, try))
		for events.Next() {
			if chunk := r.add(events.Current()); stream != nil && chunk != (llm.Chunk{}) {
				stream(chunk)
			}
		}
		err := events.Err()
		_ = events.Close() // All that counts has been read.
		if err == nil && !r.stopped {
			err = remote.ErrUnfinished
		}
		reply := r.whole()
		reply.Endpoint, reply.Payload = e.Endpoint, e.Payload
		switch {
		case err == nil && r.reason == sdk.StopReasonRefusal:
			return reply, e.Declined()
		case err == nil || reply.Content != "" || reply.Thinking != "":
			return reply, e.Explain(err)
		// A signature fails once anything before it has changed, such as the list of tools.
		case !try.noReplay && e.Rejects("signature", "redacted_thinking"):
			try.noReplay = true
		case !try.noThinking && e.Rejects("thinking"):
			try.noThinking = true
		case e.Rested(err, rests):
			rests++
		default:
			return reply, e.Explain(err)
		}
	}
}

// block is a content block. Text is its text, its thinking or its input, and Signature also a redacted block's data.
type block struct {
	Type, Text, Signature, ID, Name string
	index                           int64
}

// reader puts a reply together from its events. The SDK's own refuses the order in which llama.cpp sends blocks.
type reader struct {
	reply   llm.Reply
	blocks  []block
	reason  sdk.StopReason
	stopped bool
	// The prompt's tokens are counted in three parts.
	fresh, written, read int64
}

func (r *reader) add(event sdk.MessageStreamEventUnion) (chunk llm.Chunk) {
	switch event.Type {
	case "message_start":
		u := event.Message.Usage
		r.fresh, r.written, r.read = u.InputTokens, u.CacheCreationInputTokens, u.CacheReadInputTokens
	case "content_block_start":
		b := event.ContentBlock
		r.blocks = append(r.blocks, block{b.Type, b.Text + b.Thinking, b.Signature + b.Data, b.ID, b.Name, event.Index})
		chunk = llm.Chunk{Content: b.Text, Thinking: b.Thinking}
	case "content_block_delta":
		d := event.Delta
		for i := range slices.Backward(r.blocks) {
			if b := &r.blocks[i]; b.index == event.Index {
				b.Text, b.Signature = b.Text+d.Text+d.Thinking+d.PartialJSON, b.Signature+d.Signature
				break
			}
		}
		chunk = llm.Chunk{Content: d.Text, Thinking: d.Thinking}
	case "message_delta":
		u := event.Usage // Its counts are totals.
		r.fresh, r.written, r.read = cmp.Or(u.InputTokens, r.fresh), cmp.Or(u.CacheCreationInputTokens, r.written), cmp.Or(u.CacheReadInputTokens, r.read)
		r.reason, r.reply.OutputTokens = event.Delta.StopReason, int(u.OutputTokens)
	case "message_stop":
		r.stopped = true
	}
	r.reply.Content += chunk.Content
	r.reply.Thinking += chunk.Thinking
	return chunk
}

func (r *reader) whole() llm.Reply {
	reply, thought := r.reply, false
	reply.PromptTokens, reply.CachedTokens = int(r.fresh+r.written+r.read), int(r.read)
	reply.CutShort = r.reason == sdk.StopReasonMaxTokens || r.reason == sdk.StopReasonModelContextWindowExceeded
	for _, b := range r.blocks {
		thought = thought || b.Type == "thinking" || b.Type == "redacted_thinking"
		if b.Type == "tool_use" {
			reply.Calls = append(reply.Calls, llm.ToolCall{ID: b.ID, Name: b.Name, Arguments: json.RawMessage(b.Text)})
		}
	}
	if reply.Calls = remote.Finish(reply.Calls, reply.CutShort); len(reply.Calls) > 0 && thought {
		reply.Calls[0].Replay, _ = json.Marshal(r.blocks) // Strings always encode.
	}
	return reply
}
