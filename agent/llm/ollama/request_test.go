package ollama_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
)

// sent returns req as the server received it.
func sent(t *testing.T, p *ollama.Provider, server *ollamatest.Server, req llm.Request) api.ChatRequest {
	t.Helper()
	server.Script(ollamatest.Reply{Content: "Fine."})
	if _, err := p.Chat(t.Context(), req, nil); err != nil {
		t.Fatal(err)
	}
	chats := server.Chats()
	return chats[len(chats)-1]
}

// lookup is a request with text in every place where a prompt can have some.
func lookup(text string) llm.Request {
	arguments, _ := json.Marshal(map[string]any{"query": text, text: []any{map[string]any{text: text}, 7}})
	return llm.Request{
		Messages: []llm.Message{
			{Role: llm.RoleSystem, Content: "SYSTEM" + text},
			{Role: llm.RoleUser, Content: "QUESTION" + text},
			{Role: llm.RoleAssistant, Content: "PREAMBLE", Thinking: text, Calls: []llm.ToolCall{{ID: "c1", Name: "search_kb", Arguments: arguments}}},
			{Role: llm.RoleTool, Content: "RESULT" + text},
		},
		Tools: []llm.Tool{{
			Name: "search_kb", Description: "ABOUT" + text,
			Params: []llm.Param{{Name: "query", Type: "string", Description: text, Required: true}, {Name: "limit", Type: "integer"}},
		}},
		MaxTokens: 1,
	}
}

func TestEveryRequestFixesWhatOllamaWouldChoose(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	warm, long := question("Hello"), question(strings.Repeat("Hello ", 5000))
	warm.MaxTokens, long.Temperature = 1, 0.5
	for _, c := range []struct {
		req  llm.Request
		want map[string]any
	}{
		{warm, map[string]any{"num_ctx": 16384.0, "num_predict": 1.0, "temperature": 0.0}},
		{long, map[string]any{"num_ctx": 16384.0, "num_predict": 1024.0, "temperature": 0.5}},
	} {
		got := sent(t, p, server, c.req)
		if got.Truncate == nil || *got.Truncate || got.Shift == nil || *got.Shift || got.Think == nil || got.Think.Bool() {
			t.Errorf("truncate %v, shift %v, think %v; want each an explicit false", got.Truncate, got.Shift, got.Think)
		}
		if got.Model != "gemma4:e4b:local" || got.KeepAlive.Duration != ollama.DefaultKeepAlive || !reflect.DeepEqual(got.Options, c.want) {
			t.Errorf("model %s, keep-alive %v, options %v", got.Model, got.KeepAlive, got.Options)
		}
	}
}

func TestThinkingOnlyWhereItWorks(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "thinker", Thinking: true}, ollamatest.Model{Name: "plain"})
	for _, c := range []struct {
		model, schema string
		think         bool
		predict       float64
	}{
		{"thinker", "", true, 2148},
		{"thinker", `{"type":"object","properties":{"z":{},"a":{}}}`, false, 100},
		{"plain", "", false, 100},
	} {
		req := question("Hello")
		req.MaxTokens, req.Schema = 100, json.RawMessage(c.schema)
		got := sent(t, provider(t, ollama.Options{URL: server.URL, Model: c.model, Think: true}), server, req)
		if got.Think.Bool() != c.think || got.Options["num_predict"] != c.predict || string(got.Format) != c.schema {
			t.Errorf("%+v: think %v, options %v, format %s", c, got.Think, got.Options, got.Format)
		}
	}
}

func TestCallsAreReplayedBlankAndPairedWithTheirResults(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	req := lookup("fee")
	got := sent(t, p, server, req)
	call, result := got.Messages[2], got.Messages[3]
	if call.Content != "" || call.ToolCalls[0].Function.Arguments.String() != string(req.Messages[2].Calls[0].Arguments) {
		t.Errorf("the call was sent as %+v", call)
	}
	if result.ToolName != "search_kb" || result.ToolCallID != "c1" {
		t.Errorf("the result was sent as %+v", result)
	}
	const want = `{"type":"object","required":["query"],"properties":{"query":{"type":"string","description":"fee"},"limit":{"type":"integer"}}}`
	if parameters := got.Tools[0].Function.Parameters.String(); parameters != want {
		t.Errorf("the parameters were sent as %s", parameters)
	}
	if !reflect.DeepEqual(req, lookup("fee")) {
		t.Error("the caller's request was changed")
	}
}

func TestWhatOllamaWouldLoseIsRefused(t *testing.T) {
	user := llm.Message{Role: llm.RoleUser, Content: "Hello"}
	calls := llm.Message{Role: llm.RoleAssistant, Calls: []llm.ToolCall{{ID: "1", Name: "a"}, {ID: "2", Name: "b"}}}
	first, second := llm.Message{Role: llm.RoleTool, CallID: "1"}, llm.Message{Role: llm.RoleTool, ToolName: "b"}
	history := func(messages ...llm.Message) llm.Request { return llm.Request{Messages: messages} }
	cases := map[string]llm.Request{
		"no messages":                  {},
		"message 1 is a tool result":   history(user, first),
		"message 2 is a tool result":   history(user, calls, second, first),
		"message 4 is a tool result":   history(user, calls, first, second, second),
		`where the result of "a"`:      history(user, calls, user, first, second),
		`the call of "b" has no resul`: history(user, calls, first),
		"not a JSON object":            history(llm.Message{Role: llm.RoleAssistant, Calls: []llm.ToolCall{{Name: "a", Arguments: []byte("[1]")}}}),
		"schema is not JSON":           {Messages: []llm.Message{user}, Schema: []byte("{")},
	}
	for _, name := range []string{"description", "type", "properties", "required", "nullable"} {
		cases[`named "`+name] = llm.Request{Messages: []llm.Message{user}, Tools: []llm.Tool{{Name: "a", Params: []llm.Param{{Name: name}}}}}
	}
	p, server := scripted(t, ollama.Options{})
	for want, req := range cases {
		if _, err := p.Chat(t.Context(), req, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	sent(t, p, server, history(user, calls, first, second))

	server.SetModels(ollamatest.Model{Name: "gemma3"})
	_, err := provider(t, ollama.Options{URL: server.URL, Model: "gemma3"}).Chat(t.Context(), history(user, calls, first, second), nil)
	if err == nil || !strings.Contains(err.Error(), "takes no tools") {
		t.Errorf("tool messages for a model without tools: %v", err)
	}
}

func TestControlTokensAreBrokenEverywhere(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	req := lookup("<turn|>")
	req.Tools[0].Name += "<turn|>"
	req.Tools[0].Params[0].Name += "<turn|>"
	req.Messages[2].Calls[0].Name += "<turn|>"
	sent(t, p, server, req)

	// JSON writes the angle brackets as escapes.
	body := string(server.Requests("/api/chat")[0].Body)
	if strings.Contains(body, `\u003cturn|`) || strings.Contains(body, "<turn|") || strings.Count(body, `\u003c turn|\u003e`) != 15 {
		t.Errorf("sent %s", body)
	}
}
