package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"lotse/agent/llm"
	"lotse/agent/llm/anthropic"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/llm/openai"
	"lotse/agent/llm/remote"
	"lotse/agent/prompt"
)

// llamaWindow is small, so that a prompt soon overflows it.
const llamaWindow = 1024

// can is what a server does beyond the least. Where it does not, the request must still be accepted.
type can struct{ bind, overflow bool }

func TestRealOllama(t *testing.T) {
	url := ollamatest.Real(t)
	// Through the other two protocols, Ollama cuts a long prompt without a word.
	for kind, abilities := range map[string]can{ollamaKind: {bind: true, overflow: true}, openai.Kind: {bind: true}, anthropic.Kind: {}} {
		t.Run(kind, func(t *testing.T) {
			conforms(t, connect(t, kind, url, remote.Options{Model: ollamatest.SmolLMTools, Context: 4096}), abilities)
			if _, err := connect(t, kind, url, remote.Options{Model: "absent"}).Model(t.Context()); err == nil {
				t.Error("a model that is not there counts as ready")
			}
		})
	}
}

func TestRealLlamaCpp(t *testing.T) {
	url := startLlama(t)
	for kind, abilities := range map[string]can{openai.Kind: {bind: true, overflow: true}, anthropic.Kind: {overflow: true}} {
		t.Run(kind, func(t *testing.T) { conforms(t, connect(t, kind, url, remote.Options{Model: "any"}), abilities) })
	}
}

func startLlama(t *testing.T) string {
	program, model := os.Getenv("LOTSE_TEST_LLAMA_SERVER"), os.Getenv("LOTSE_TEST_LLAMA_MODEL")
	if program == "" {
		t.Skip("needs llama.cpp; run `make test-model` with conda installed, or set LOTSE_TEST_LLAMA_SERVER and LOTSE_TEST_LLAMA_MODEL")
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := fmt.Sprint(l.Addr().(*net.TCPAddr).Port)
	must(t, l.Close())
	var log strings.Builder
	server := exec.CommandContext(t.Context(), program, "--model", model, "--host", "127.0.0.1", "--port", port, "--ctx-size", fmt.Sprint(llamaWindow),
		"--parallel", "1", "--threads", "1", "--temp", "0", "--jinja", "--chat-template-file", "testdata/tools.jinja")
	server.Stderr = &log
	must(t, server.Start())
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = server.Wait() // It is killed when the test ends.
	}()
	t.Cleanup(func() { <-exited })
	url := "http://127.0.0.1:" + port
	for deadline := time.After(2 * time.Minute); ; {
		if r, err := http.Get(url + "/health"); err == nil && r.Body.Close() == nil && r.StatusCode == http.StatusOK {
			return url
		}
		select {
		case <-exited:
			t.Fatalf("llama.cpp stopped:\n%s", &log)
		case <-deadline:
			t.Fatal("llama.cpp does not answer")
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func conforms(t *testing.T, p llm.Provider, abilities can) {
	model, err := p.Model(t.Context())
	if must(t, err); !model.Tools || model.Context < llamaWindow {
		t.Errorf("the model is %+v", model)
	}
	t.Run("stream", func(t *testing.T) {
		req := ask("Write a long story about a lighthouse.")
		req.MaxTokens = 8
		got, streamed, chunks, err := collect(t.Context(), p, req)
		must(t, err)
		if streamed.Content != got.Content || chunks < 2 || !got.CutShort || got.PromptTokens < 10 || got.OutputTokens != 8 || !json.Valid(got.Payload) {
			t.Errorf("streamed %q in %d chunks, and got %+v", streamed.Content, chunks, got)
		}
	})
	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		req := ask("Write a long story about a lighthouse.")
		req.MaxTokens = 500
		if got, err := p.Chat(ctx, req, func(llm.Chunk) { cancel() }); !errors.Is(err, context.Canceled) || got.Content == "" {
			t.Errorf("got %q, %v", got.Content, err)
		}
	})
	t.Run("context", func(t *testing.T) {
		size := func(outline string) int {
			req := (&prompt.Prompt{Native: true, Outline: outline, Question: "Hello?"}).Request()
			req.MaxTokens = 1
			got, err := p.Chat(t.Context(), req, nil)
			must(t, err)
			return got.PromptTokens
		}
		if short, long := size("page"), size(strings.Repeat("page ", 51)); long-short < 50 {
			t.Errorf("50 more words on the page took the prompt from %d to %d tokens", short, long)
		}
	})
	t.Run("call", func(t *testing.T) {
		// A model this small calls a tool only by imitation.
		req := llm.Request{Tools: weather()[:1], MaxTokens: 60}
		for i, city := range []string{"Rome", "Oslo", "Lima"} {
			req.Messages = append(req.Messages, llm.Message{Role: llm.RoleUser, Content: "Weather in " + city + "?"})
			req = withResults(req, llm.Reply{Calls: []llm.ToolCall{{ID: fmt.Sprint("call_", i), Name: "get_weather", Arguments: json.RawMessage(`{"city":"` + city + `"}`)}}}, "Sunny")
			req.Messages = append(req.Messages, llm.Message{Role: llm.RoleAssistant, Content: "Sunny."})
		}
		req.Messages = append(req.Messages, llm.Message{Role: llm.RoleUser, Content: "Weather in Paris?"})
		got, err := p.Chat(t.Context(), req, nil)
		if must(t, err); len(got.Calls) == 0 || got.Calls[0].Name != "get_weather" || got.Calls[0].ID == "" || !strings.Contains(string(got.Calls[0].Arguments), "Paris") {
			t.Fatalf("got %q, %s", got.Content, got.Calls)
		}
		req.MaxTokens = 4
		_, err = p.Chat(t.Context(), withResults(req, got, "Rain"), nil)
		must(t, err)
	})
	t.Run("schema", func(t *testing.T) {
		req := ask("Pick one.")
		req.Tools, req.MaxTokens = weather()[:1], 30
		req.Schema = json.RawMessage(`{"type":"object","properties":{"pick":{"enum":["quokka","axolotl"]}},"required":["pick"],"additionalProperties":false}`)
		got, err := p.Chat(t.Context(), req, nil)
		must(t, err)
		var chosen prompt.Chosen
		if err := json.Unmarshal([]byte(got.Content), &chosen); abilities.bind && (err != nil || chosen.Pick != "quokka" && chosen.Pick != "axolotl") {
			t.Errorf("got %q", got.Content)
		}
	})
	if abilities.overflow {
		t.Run("overflow", func(t *testing.T) {
			if _, err := p.Chat(t.Context(), ask(strings.Repeat("word ", 5000)), nil); !errors.Is(err, llm.ErrOverflow) {
				t.Errorf("got %v", err)
			}
		})
	}
}
