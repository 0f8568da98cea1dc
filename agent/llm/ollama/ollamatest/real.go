package ollamatest

import (
	"os"
	"testing"
)

// The models that `make test` and `make compat` put on the server that Real returns.
const (
	// SmolLM is SmolLM2-135M-Instruct with a plain ChatML template: real weights,
	// no tools, 8,192 tokens. Its answers are too weak to assert on.
	SmolLM = "smollm2-135m"
	// SmolLMTools is the same with a template that declares and prints tools.
	SmolLMTools = "smollm2-135m-tools"
	// Gemma3 has Gemma 3's architecture and prompt format, and random weights. It
	// takes one token a character, 32,768 at most, and knows only ASCII.
	Gemma3 = "tiny-gemma3"
	// Gemma4 is the like for Gemma 4, so it has tools and thinking.
	Gemma4 = "tiny-gemma4"
)

// Real returns the URL of a real Ollama, from LOTSE_TEST_OLLAMA. Without one it
// skips the test, or fails it when LOTSE_TEST_REQUIRE_MODEL is 1. Name such a test
// TestReal…, which is what the Makefile runs.
func Real(t testing.TB) string {
	t.Helper()
	return setting(t, "LOTSE_TEST_OLLAMA", "make test-model")
}

// RealModel is Real for a test of answer quality, and also returns the model that
// `make eval` was told to use, from LOTSE_TEST_MODEL.
func RealModel(t testing.TB) (url, model string) {
	t.Helper()
	return setting(t, "LOTSE_TEST_OLLAMA", "make eval"), setting(t, "LOTSE_TEST_MODEL", "make eval")
}

func setting(t testing.TB, name, command string) string {
	t.Helper()
	value := os.Getenv(name)
	switch {
	case value != "":
	case os.Getenv("LOTSE_TEST_REQUIRE_MODEL") == "1":
		t.Fatalf("a real model is required, but %s is not set; `%s` sets it", name, command)
	default:
		t.Skipf("needs a real model; run `%s`, or set %s", command, name)
	}
	return value
}
