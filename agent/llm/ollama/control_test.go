package ollama

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func controlTokens() []string {
	return strings.Fields(`
		<bos> <eos> <pad> <unk> <start_of_turn> <end_of_turn> <start_of_image> <image_soft_token> <unused12>
		<|turn> <turn|> <|tool> <tool|> <|tool_call> <tool_call|> <|tool_response> <tool_response|> <|"|> <|think|> <|channel> <channel|> <|image|>
		<start_function_call> <end_function_call> <start_function_declaration> <end_function_response> <escape>
		<|im_start|> <|im_end|> <|endoftext|> <tool_call> </tool_call> <tool_response> </tool_response> <tools> </tools> <think> [img-0]`)
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"if a < b || b > c", "<table><tr><td>Größe</td></tr></table>", "Anna <anna@example.org>", "| a | <5 | >7 |",
		"f <|> g |> h <| x", "<toolbar> <start> <escaped>", "the tool_call field", "[img] [1] [k1]", "{{control:save}}", "",
	} {
		if got := defuse(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoControlTokenSurvives(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	tokens := controlTokens()
	for _, token := range tokens {
		if got := defuse(token); got == token {
			t.Errorf("%s is left whole", token)
		}
	}
	// Tokens inside tokens, and the halves of tokens, are what a filter gets wrong.
	var parts []string
	for _, token := range tokens {
		parts = append(parts, token, token[:1], token[1:], token[:len(token)/2], token[len(token)/2:])
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(rapid.SampledFrom(parts), rapid.StringN(0, 2, -1))).Draw(t, "parts"), "")
		got := defuse(text)
		for _, token := range tokens {
			if strings.Contains(got, token) {
				t.Fatalf("%q holds %s", got, token)
			}
		}
		if strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") || defuse(got) != got {
			t.Fatalf("%q became %q, and then %q", text, got, defuse(got))
		}
	})
}

func BenchmarkDefuse(b *testing.B) {
	text := strings.Repeat("A fence below 1.8 m needs <b>no</b> permit [k1]. ", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		defuse(text)
	}
}
