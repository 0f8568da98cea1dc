package ollama

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/search"
	"lotse/store/fault"
)

// embedderOn gives each input its length as its vector, and refuses a batch with one over 1,000 bytes.
func embedderOn(t *testing.T, name string, models ...ollamatest.Model) (*Embedder, *[]string) {
	server, inputs := ollamatest.New(t, models...), new([]string)
	server.Handle("/api/embed", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		var reply api.EmbedResponse
		_ = json.NewDecoder(r.Body).Decode(&request)
		for _, input := range request.Input {
			if len(input) > 1000 {
				http.Error(w, `{"error":"the input length exceeds the context length"}`, http.StatusBadRequest)
				return
			}
			reply.Embeddings = append(reply.Embeddings, []float32{float32(len(input))})
		}
		*inputs = append(*inputs, request.Input...)
		_ = json.NewEncoder(w).Encode(reply)
	})
	e, err := NewEmbedder(Options{URL: server.URL, Model: name})
	if err != nil {
		t.Fatal(err)
	}
	return e, inputs
}

func TestEachEmbedderGetsItsPrefixes(t *testing.T) {
	for name, want := range map[string][]string{
		"embeddinggemma:300m":       {"task: search result | query: q", "title: Fees | text: a", "title: none | text: b"},
		"org/multilingual-e5-large": {"query: q", "passage: Fees\na", "passage: b"},
		"base512":                   {"q", "Fees\na", "b"},
	} {
		e, inputs := embedderOn(t, name, ollamatest.Model{Name: name, Embedding: true})
		_, _ = e.EmbedQuery(t.Context(), "q")
		if _, err := e.EmbedTexts(t.Context(), []search.Text{{Title: "Fees", Body: "a"}, {Body: "b"}}); err != nil || !slices.Equal(*inputs, want) {
			t.Errorf("%s got %q: %v", name, *inputs, err)
		}
	}
}

func TestOneLongTextDoesNotFailItsBatch(t *testing.T) {
	e, _ := embedderOn(t, "m", ollamatest.Model{Name: "m", Embedding: true})
	got, err := e.EmbedTexts(t.Context(), []search.Text{{Body: "a"}, {Body: strings.Repeat("ü", 9000)}, {Body: strings.Repeat("b", 900)}})
	if err != nil || !slices.Equal(slices.Concat(got...), []float32{1, 1000, 900}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEmbeddersThatAreRefused(t *testing.T) {
	for want, model := range map[string]ollamatest.Model{
		"lotse model pull m":    {Name: "other", Embedding: true},
		"is no embedding model": {Name: "m"},
		"leave this network":    {Name: "m", Embedding: true, RemoteHost: "https://example.org"},
	} {
		e, inputs := embedderOn(t, "m", model)
		if _, err := e.EmbedQuery(t.Context(), "q"); fault.KindOf(err) != fault.NotFound || !strings.Contains(err.Error(), want) || len(*inputs) > 0 {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := NewEmbedder(Options{Model: "embeddinggemma:cloud"}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("a cloud name: %v", err)
	}
}
