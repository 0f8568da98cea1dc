package agent

import (
	"context"

	"lotse/agent/llm"
	"lotse/store/catalog"
)

// engine is one provider, with its queue and what is known of its model.
type engine struct {
	queue *llm.Queue
	watch *modelWatch
	// offPremises is true where prompts leave the organisation.
	offPremises bool
}

// engineFor gives the engine that a domain has chosen.
func (a *Agent) engineFor(*catalog.Domain) *engine { return &engine{queue: a.queue, watch: a.watch} }

// chat is the one way from a turn to its model.
func (t *turn) chat(ctx context.Context, req llm.Request, stream func(llm.Chunk)) (llm.Reply, error) {
	return t.engine.queue.Chat(ctx, req, t.waiting(), stream)
}

// warm has the model read the prompt so far.
func (t *turn) warm(ctx context.Context) error { return t.engine.queue.Warm(ctx, t.prompt.Prefix()) }
