package prompt

import (
	"lotse/agent/llm"
	"lotse/store/catalog"
)

// AnswerTokens bounds one reply.
const AnswerTokens = 640

// historyBlock is how many turns are shed at once. Shedding one a turn would
// change the prompt's beginning, and lose the cache, on every turn.
const historyBlock = 4

// Budget divides a context window. No share depends on the question, so that a
// warmed prefix is the prefix that the question then gets.
type Budget struct {
	Window    int
	Knowledge int
	History   int
}

// NewBudget gives Knowledge what its domain allows, up to 35% of the window.
func NewBudget(window, knowledge int) Budget {
	return Budget{Window: window, Knowledge: min(knowledge, window*35/100), History: window * 15 / 100}
}

// FitHistory keeps the newest turns that fit, and says how many it shed.
func (b Budget) FitHistory(all []Exchange) (kept []Exchange, shed int) {
	size := 0
	first := len(all)
	for first > 0 {
		size += catalog.EstimateTokens(all[first-1].Question) + catalog.EstimateTokens(all[first-1].Answer) + 2*messageTokens
		if size > b.History {
			break
		}
		first--
	}
	if block := (first + historyBlock - 1) / historyBlock * historyBlock; block < len(all) {
		first = block
	}
	return all[first:], first
}

// messageTokens is what a chat template adds around a message.
const messageTokens = 8

// ToolTokens is what Room counts for declaring a tool.
func ToolTokens(tool llm.Tool) int { return catalog.EstimateTokens(encode(tool)) + 1 }

// Room is how many tokens may still be added to req, with an answer to follow.
func (b Budget) Room(req llm.Request) int {
	room := b.Window - AnswerTokens
	for _, m := range req.Messages {
		room -= messageTokens + catalog.EstimateTokens(m.Content) + catalog.EstimateTokens(m.Thinking)
		for _, call := range m.Calls {
			room -= messageTokens + catalog.EstimateTokens(string(call.Arguments))
		}
	}
	if len(req.Tools) > 0 {
		room -= catalog.EstimateTokens(encode(req.Tools))
	}
	return room
}
