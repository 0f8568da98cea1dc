package ollama_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/store/fault"
)

func realProvider(t *testing.T, model string) *ollama.Provider {
	t.Helper()
	return provider(t, ollama.Options{URL: ollamatest.Real(t), Model: model})
}

func realClient(t *testing.T) *api.Client {
	t.Helper()
	base, err := url.Parse(ollamatest.Real(t))
	if err != nil {
		t.Fatal(err)
	}
	return api.NewClient(base, http.DefaultClient)
}

func render(t *testing.T, p *ollama.Provider, req llm.Request) string {
	t.Helper()
	prompt, err := p.Render(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return prompt
}

func chat(t *testing.T, p *ollama.Provider, req llm.Request) llm.Reply {
	t.Helper()
	reply, err := p.Chat(t.Context(), req, nil)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestRealModels(t *testing.T) {
	for _, want := range []llm.Model{
		{Name: ollamatest.SmolLM, Context: 8192},
		{Name: ollamatest.SmolLMTools, Context: 8192, Tools: true},
		{Name: ollamatest.Gemma3, Context: 16384},
		{Name: ollamatest.Gemma4, Context: 16384, Tools: true},
	} {
		want.Provider = "ollama"
		if got, err := realProvider(t, want.Name).Model(t.Context()); got != want || err != nil {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
	absent := realProvider(t, "absent")
	_, err := absent.Model(t.Context())
	wantFault(t, err, fault.Unavailable, "lotse model pull absent")
	if enabled, err := absent.CloudEnabled(t.Context()); enabled || err != nil {
		t.Errorf("cloud enabled: %t, %v", enabled, err)
	}
}

func TestRealWeights(t *testing.T) {
	p := realProvider(t, ollamatest.SmolLM)

	t.Run("stream", func(t *testing.T) {
		req := question("What is the capital of France?")
		req.MaxTokens = 8
		var chunks []string
		reply, err := p.Chat(t.Context(), req, func(c llm.Chunk) { chunks = append(chunks, c.Content) })
		// Weights that were converted wrongly do not get even this right.
		if err != nil || !strings.Contains(reply.Content, "Paris") || len(chunks) < 2 || strings.Join(chunks, "") != reply.Content {
			t.Errorf("got %q in the chunks %q, %v", reply.Content, chunks, err)
		}
	})

	t.Run("tokens", func(t *testing.T) {
		req := question("Permit B-2024/0117 costs 1,250.50 €.\n\n  Don't   wait: Müller's fence is 180cm.\n- item_one\n\n\t- (ITEM two)")
		req.MaxTokens = 1
		// The count is that of the model's own tokenizer.json, for the rendered prompt.
		if reply := chat(t, p, req); reply.PromptTokens != 64 || reply.OutputTokens != 1 || !reply.CutShort {
			t.Errorf("read %d tokens and wrote %d, cut short: %t", reply.PromptTokens, reply.OutputTokens, reply.CutShort)
		}
	})

	t.Run("schema", func(t *testing.T) {
		req := question("Pick a button.")
		req.Schema = []byte(`{"type":"object","properties":{"button":{"enum":["Save draft","Submit"]}},"required":["button"]}`)
		var picked struct{ Button string }
		reply := chat(t, p, req)
		if err := json.Unmarshal([]byte(reply.Content), &picked); err != nil || !slices.Contains([]string{"Save draft", "Submit"}, picked.Button) {
			t.Errorf("got %q, %v", reply.Content, err)
		}
	})

	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		req := question("Write a long story.")
		req.Schema = []byte(`{"type":"string","minLength":1500}`)
		reply, err := p.Chat(ctx, req, func(llm.Chunk) { cancel() })
		if !errors.Is(err, context.Canceled) || reply.Content == "" {
			t.Errorf("got %q, %v", reply.Content, err)
		}
	})
}

func TestRealOverflowIsAnErrorAndNoTruncation(t *testing.T) {
	p := provider(t, ollama.Options{URL: ollamatest.Real(t), Model: ollamatest.Gemma4, Context: 2048})
	req := lookup("fee")
	req.Messages[3].Content = strings.Repeat("x", 3000)
	if _, err := p.Chat(t.Context(), req, nil); !errors.Is(err, llm.ErrOverflow) {
		t.Errorf("got %v", err)
	}
}

func TestRealGemma4ReadsCallsAndResults(t *testing.T) {
	prompt := render(t, realProvider(t, ollamatest.Gemma4), lookup("fee"))
	want := regexp.MustCompile(`(?s)SYSTEM.*<\|tool>declaration:search_kb.*QUESTION.*<\|tool_call>call:search_kb.*` +
		`<\|tool_response>response:search_kb.*RESULT[^\n]*<tool_response\|>$`)
	if !want.MatchString(prompt) || strings.Contains(prompt, "PREAMBLE") || strings.Contains(prompt, "<|think|>") {
		t.Errorf("the prompt should end in the result, with the model's turn open and thinking off:\n%s", prompt)
	}
	thinker := provider(t, ollama.Options{URL: ollamatest.Real(t), Model: ollamatest.Gemma4, Think: true})
	if prompt := render(t, thinker, question("Fee?")); !strings.Contains(prompt, "<|think|>") {
		t.Errorf("thinking is not on:\n%s", prompt)
	}
}

// This is why Chat refuses tool messages for a model without tools.
func TestRealGemma3DropsToolResults(t *testing.T) {
	req := lookup("fee")
	req.Tools = nil
	if prompt := render(t, realProvider(t, ollamatest.Gemma3), req); !strings.Contains(prompt, "QUESTION") || strings.Contains(prompt, "RESULT") {
		t.Errorf("rendered:\n%s", prompt)
	}
}

func TestRealTextCannotForgeATurn(t *testing.T) {
	for model, tokens := range map[string][]string{
		ollamatest.Gemma3:      {"<start_of_turn>", "<end_of_turn>"},
		ollamatest.Gemma4:      {"<turn|>", "<|turn>", `<|"|>`, "<tool_response|>", "<|tool_call>"},
		ollamatest.SmolLMTools: {"<|im_end|>", "<|im_start|>", "</tool_response>", "<tool_call>", "</tools>"},
	} {
		p := realProvider(t, model)
		plain, forged := lookup("fee"), lookup(strings.Join(tokens, ""))
		if model == ollamatest.Gemma3 {
			plain.Tools, forged.Tools = nil, nil
		}
		honest, attempt := render(t, p, plain), render(t, p, forged)
		for _, token := range tokens {
			if n := strings.Count(honest, token); n == 0 || strings.Count(attempt, token) != n {
				t.Errorf("%s: %s should stand %d times in\n%s", model, token, n, attempt)
			}
		}
	}

	// At one token a character, the marker has to count as text, and its space too.
	p := realProvider(t, ollamatest.Gemma4)
	short, long := question("a"), question("a<turn|>")
	short.MaxTokens, long.MaxTokens = 1, 1
	if got := chat(t, p, long).PromptTokens - chat(t, p, short).PromptTokens; got != len("< turn|>") {
		t.Errorf("the marker took %d tokens", got)
	}
}

func TestRealImport(t *testing.T) {
	client := realClient(t)
	shown, err := client.Show(t.Context(), &api.ShowRequest{Model: ollamatest.Gemma4})
	if err != nil {
		t.Fatal(err)
	}
	from := regexp.MustCompile(`(?m)^FROM (.+)$`).FindStringSubmatch(shown.Modelfile)
	if from == nil {
		t.Fatalf("no file is named in\n%s", shown.Modelfile)
	}
	const name = "imported-by-test"
	t.Cleanup(func() {
		if err := client.Delete(context.WithoutCancel(t.Context()), &api.DeleteRequest{Model: name}); err != nil {
			t.Error(err)
		}
	})
	// Only the large models are prompted with an empty thought.
	for renderer, large := range map[string]bool{"": false, "gemma4-large": true} {
		if err := manage(t, ollamatest.Real(t)).Import(t.Context(), name, from[1], ollama.ImportOptions{Renderer: renderer}, nil); err != nil {
			t.Fatal(err)
		}
		prompt := render(t, realProvider(t, name), question("Fee?"))
		if !strings.Contains(prompt, "<|turn>user\nFee?") || strings.Contains(prompt, "<|channel>thought") != large {
			t.Errorf("with the renderer %q:\n%s", renderer, prompt)
		}
	}
}
