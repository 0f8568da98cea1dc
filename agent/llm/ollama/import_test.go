package ollama

import "testing"

func TestGemma4RendererGoesBySize(t *testing.T) {
	for parameters, want := range map[int64]string{5.1e9: "gemma4-small", 8e9: "gemma4-small", 11.95e9: "gemma4-large", 25.2e9: "gemma4-large"} {
		if got := gemma4Renderer(parameters); got != want {
			t.Errorf("%d parameters: got %s, want %s", parameters, got, want)
		}
	}
}
