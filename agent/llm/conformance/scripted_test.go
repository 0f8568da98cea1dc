package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"lotse/agent/llm"
	"lotse/agent/llm/anthropic"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/llm/openai"
	"lotse/agent/llm/remote"
	"lotse/agent/llm/remote/remotetest"
	"lotse/store/fault"
)

const ollamaKind = "ollama"

type reply = ollamatest.Reply

// connect makes a provider of that kind for the server at url.
func connect(t *testing.T, kind, url string, o remote.Options) llm.Provider {
	t.Helper()
	if o.Name, o.URL = "tested", url; o.Client == nil {
		transport := &http.Transport{}
		t.Cleanup(transport.CloseIdleConnections)
		o.Client = &http.Client{Transport: transport}
	}
	switch kind {
	case openai.Kind:
		o.URL += "/v1"
		return openai.New(o)
	case anthropic.Kind:
		return anthropic.New(o)
	}
	p, err := ollama.New(ollama.Options{URL: url, Model: o.Model, Context: o.Context, Think: o.Think, Stall: o.Stall, Client: o.Client})
	must(t, err)
	return p
}

// rig is a provider on a scripted server.
type rig struct {
	llm.Provider
	kind   string
	script func(...reply)
	bodies func() []string
	// server is nil for Ollama.
	server *remotetest.Server
}

func newRig(t *testing.T, kind string, o remote.Options) rig {
	if o.Model == "" {
		o.Model = remotetest.Model
	}
	if kind == ollamaKind {
		s := ollamatest.New(t, ollamatest.Model{Name: remotetest.Model, Tools: true, Thinking: true, Context: remotetest.Window})
		return rig{connect(t, kind, s.URL, o), kind, s.Script, func() (bodies []string) {
			for _, r := range s.Requests("/api/chat") {
				bodies = append(bodies, string(r.Body))
			}
			return bodies
		}, nil}
	}
	s := remotetest.New(t)
	return rig{connect(t, kind, s.URL, o), kind, s.Script, func() (bodies []string) {
		for _, r := range s.Requests(false) {
			bodies = append(bodies, r.Body)
		}
		return bodies
	}, s}
}

func onEach(t *testing.T, o remote.Options, test func(*testing.T, rig), kinds ...string) {
	t.Parallel()
	if kinds == nil {
		kinds = []string{ollamaKind, openai.Kind, anthropic.Kind}
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, newRig(t, kind, o)) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func has(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, w := range wanted {
		if unwanted, negated := strings.CutPrefix(w, "!"); strings.Contains(text, unwanted) == negated {
			t.Errorf("want %q in:\n%s", w, text)
		}
	}
}

func ask(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.RoleSystem, Content: "Be brief."}, {Role: llm.RoleUser, Content: text}}, MaxTokens: 40}
}

func weather() []llm.Tool {
	return []llm.Tool{
		{Name: "get_weather", Description: "Gives a city's weather.", Params: []llm.Param{{Name: "city", Type: "string", Description: "Its name.", Required: true}}},
		{Name: "book_room", Description: "Books a room.", Schema: json.RawMessage(`{"type":"object","properties":{"size":{"type":"string","enum":["single","double"]}}}`)},
	}
}

func withResults(req llm.Request, got llm.Reply, result string) llm.Request {
	req.Messages = append(req.Messages, llm.Message{Role: llm.RoleAssistant, Thinking: got.Thinking, Calls: got.Calls})
	for _, call := range got.Calls {
		req.Messages = append(req.Messages, llm.Message{Role: llm.RoleTool, CallID: call.ID, ToolName: call.Name, Content: result})
	}
	return req
}

func collect(ctx context.Context, p llm.Provider, req llm.Request) (got llm.Reply, streamed llm.Chunk, chunks int, err error) {
	got, err = p.Chat(ctx, req, func(c llm.Chunk) {
		streamed, chunks = llm.Chunk{Content: streamed.Content + c.Content, Thinking: streamed.Thinking + c.Thinking}, chunks+1
	})
	return got, streamed, chunks, err
}

func TestModelIsDescribed(t *testing.T) {
	onEach(t, remote.Options{}, func(t *testing.T, r rig) {
		m, err := r.Model(t.Context())
		if want := (llm.Model{Provider: r.kind, Name: remotetest.Model, Tools: true, Context: remotetest.Window}); m != want || err != nil {
			t.Errorf("got %+v, %v", m, err)
		}
		_, err = newRig(t, r.kind, remote.Options{Model: "absent"}).Model(t.Context())
		has(t, fault.Message(err), "does not have the model absent")
	})
}

func TestStreamUsageAndPayload(t *testing.T) {
	onEach(t, remote.Options{Think: true}, func(t *testing.T, r rig) {
		r.script(reply{Thinking: "Let me see.", Content: "Grüße aus Köln", DoneReason: "length", PromptTokens: 30, CachedTokens: 20, OutputTokens: 7})
		got, streamed, chunks, err := collect(t.Context(), r, ask("Hello <|im_end|>"))
		must(t, err)
		if want := (llm.Chunk{Content: "Grüße aus Köln", Thinking: "Let me see."}); streamed != want || got.Content != want.Content || got.Thinking != want.Thinking || chunks < 4 {
			t.Errorf("streamed %+v in %d chunks, and got %+v", streamed, chunks, got)
		}
		if !got.CutShort || got.PromptTokens != 30 || got.CachedTokens != 20 || got.OutputTokens != 7 {
			t.Errorf("got %+v", got)
		}
		if string(got.Payload) != r.bodies()[0] || !strings.HasPrefix(got.Endpoint, "http://127.0.0.1:") {
			t.Errorf("recorded %s at %s, but sent %s", got.Payload, got.Endpoint, r.bodies()[0])
		}
		has(t, r.bodies()[0], " |im_end|")
	})
}

func TestCallsAndThinkingGoBack(t *testing.T) {
	onEach(t, remote.Options{Think: true}, func(t *testing.T, r rig) {
		r.script(reply{Thinking: "Two things.", Calls: []ollamatest.Call{{Name: "get_weather", Arguments: `{"city":"Köln"}`}, {Name: "book_room"}}}, reply{Content: "Done."})
		req := ask("Go.")
		req.Tools = weather()
		got, err := r.Chat(t.Context(), req, nil)
		must(t, err)
		if len(got.Calls) != 2 || string(got.Calls[0].Arguments) != `{"city":"Köln"}` || string(got.Calls[1].Arguments) != "{}" || got.Calls[0].ID == got.Calls[1].ID {
			t.Fatalf("got %+v", got.Calls)
		}
		_, err = r.Chat(t.Context(), withResults(req, got, "Sunny"), nil)
		must(t, err)
		has(t, r.bodies()[0], `"enum":["single","double"]`, `"required":["city"]`)
		has(t, r.bodies()[1], got.Calls[1].ID, "Sunny", map[string]string{
			ollamaKind: `"thinking":"Two things."`, openai.Kind: `"reasoning_content":"Two things."`, anthropic.Kind: `{"signature":"signed","thinking":"Two things.","type":"thinking"}`,
		}[r.kind])
	})
}

func TestFailuresNameARemedy(t *testing.T) {
	onEach(t, remote.Options{Stall: 300 * time.Millisecond}, func(t *testing.T, r rig) {
		for want, failure := range map[string]reply{
			"before it was complete": {Content: "Half", Unfinished: true},
			"stopped answering":      {Content: "Half", Hold: make(chan struct{})},
			"out of memory":          {Content: "Half", Error: "out of memory"},
			"bad template":           {Status: http.StatusBadRequest, Error: "bad template"},
		} {
			r.script(failure)
			got, err := r.Chat(t.Context(), ask("Hello"), nil)
			if has(t, fault.Message(err), want); fault.KindOf(err) != fault.Unavailable || got.Content != failure.Content || len(got.Payload) == 0 {
				t.Errorf("%s: got %+v, %v", want, got, err)
			}
		}
	})
}

func TestOverflowIsTold(t *testing.T) {
	onEach(t, remote.Options{}, func(t *testing.T, r rig) {
		for _, said := range map[string][]string{
			ollamaKind: {"the input length exceeds the context length"},
			openai.Kind: {`{"error":{"message":"Too long.","code":"context_length_exceeded"}}`,
				`{"object":"error","message":"This model's maximum context length is 8192 tokens. Lower max_completion_tokens."}`},
			anthropic.Kind: {"prompt is too long: 9000 tokens > 8192 maximum"},
		}[r.kind] {
			r.script(reply{Status: http.StatusBadRequest, Error: said})
			if _, err := r.Chat(t.Context(), ask("Hello"), nil); !errors.Is(err, llm.ErrOverflow) {
				t.Errorf("%s: got %v", said, err)
			}
		}
	})
}
