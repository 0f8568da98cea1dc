package gguf

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
)

// WriteTinyGemma writes a 200 KB model of the architecture gemma3 or gemma4, with
// random weights and one token for each ASCII character. Ollama loads it and
// renders prompts for it as for the real one; what it answers is noise.
func WriteTinyGemma(w io.Writer, architecture string) error {
	const width, layers = 32, 6

	// The second of each list ends a turn.
	var markers []string
	switch architecture {
	case "gemma3":
		markers = []string{"<start_of_turn>", "<end_of_turn>"}
	case "gemma4":
		markers = []string{
			"<|turn>", "<turn|>", "<|tool>", "<tool|>", "<|tool_call>", "<tool_call|>",
			"<|tool_response>", "<tool_response|>", `<|"|>`, "<|think|>", "<|channel>", "<channel|>",
		}
	default:
		return fmt.Errorf("%q is neither gemma3 nor gemma4", architecture)
	}
	var tokens []string
	var kinds []int32
	add := func(kind int32, texts ...string) {
		tokens = append(tokens, texts...)
		kinds = append(kinds, slices.Repeat([]int32{kind}, len(texts))...)
	}
	add(tokenControl, "<pad>", "<eos>", "<bos>")
	add(tokenUnknown, "<unk>")
	add(tokenNormal, "▁", "\n")
	for c := '!'; c <= '~'; c++ {
		add(tokenNormal, string(c))
	}
	add(tokenDefined, markers...)
	// Gemma 4's tokenizer needs at least one merge.
	add(tokenNormal, "zq")

	metadata := prefixed(architecture, map[string]any{
		"block_count":                      layers,
		"context_length":                   32768,
		"embedding_length":                 width,
		"embedding_length_per_layer_input": 0,
		"feed_forward_length":              width,
		"attention.head_count":             1,
		"attention.head_count_kv":          1,
		"attention.key_length":             width,
		"attention.value_length":           width,
		"attention.key_length_swa":         width,
		"attention.value_length_swa":       width,
		"attention.layer_norm_rms_epsilon": 1e-6,
		"attention.sliding_window":         1024,
		"attention.sliding_window_pattern": []bool{true, true, true, true, true, false},
	}, map[string]any{
		"model":        "llama",
		"tokens":       tokens,
		"token_type":   kinds,
		"scores":       make([]float32, len(tokens)),
		"merges":       []string{"z q"},
		"bos_token_id": slices.Index(tokens, "<bos>"),
		"eos_token_id": slices.Index(tokens, "<eos>"),
		"eot_token_id": slices.Index(tokens, markers[1]),
	})
	metadata["general.file_type"] = 0

	random := rand.New(rand.NewPCG(1, 1))
	var tensors []tensor
	weights := func(name string, rows, columns int) {
		tensors = append(tensors, tensor{name + ".weight", rows, columns, f32, func(_ int, values []float32) error {
			for i := range values {
				values[i] = 1
				if rows > 1 {
					values[i] = float32(random.NormFloat64() * 0.05)
				}
			}
			return nil
		}})
	}
	weights("token_embd", len(tokens), width)
	weights("output", len(tokens), width)
	weights("output_norm", 1, width)
	if architecture == "gemma4" {
		weights("rope_freqs", 1, width/2)
	}
	for layer := range layers {
		for _, name := range []string{"attn_norm", "attn_q_norm", "attn_k_norm", "post_attention_norm", "ffn_norm", "post_ffw_norm"} {
			weights(fmt.Sprintf("blk.%d.%s", layer, name), 1, width)
		}
		for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
			weights(fmt.Sprintf("blk.%d.%s", layer, name), width, width)
		}
	}
	return write(w, metadata, tensors, nil)
}

// prefixed joins the settings of a model and of its tokenizer under their full keys.
func prefixed(architecture string, model, tokenizer map[string]any) map[string]any {
	metadata := map[string]any{"general.architecture": architecture}
	for key, value := range model {
		metadata[architecture+"."+key] = value
	}
	for key, value := range tokenizer {
		metadata["tokenizer.ggml."+key] = value
	}
	return metadata
}
