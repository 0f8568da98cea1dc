package gguf

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// smolConfig is the part of config.json that the file needs.
type smolConfig struct {
	Layers       int     `json:"num_hidden_layers"`
	Context      int     `json:"max_position_embeddings"`
	Width        int     `json:"hidden_size"`
	FeedForward  int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	KeyHeads     int     `json:"num_key_value_heads"`
	Vocabulary   int     `json:"vocab_size"`
	NormEpsilon  float64 `json:"rms_norm_eps"`
	RopeTheta    float64 `json:"rope_theta"`
	BeginTokenID int     `json:"bos_token_id"`
	EndTokenID   int     `json:"eos_token_id"`
}

// ConvertSmolLM writes a SmolLM2 model as Q8_0, from the config.json,
// tokenizer.json and model.safetensors in dir. It is no general converter: it
// relies on SmolLM2's tied embeddings, bfloat16 weights and tokenizer.
func ConvertSmolLM(ctx context.Context, w io.Writer, dir string, progress func(done, total int64)) error {
	var c smolConfig
	if err := readJSON(filepath.Join(dir, "config.json"), &c); err != nil {
		return err
	}
	if c.Heads <= 0 {
		return fmt.Errorf("%s describes no SmolLM2 model", filepath.Join(dir, "config.json"))
	}
	tokenizer, err := smolTokenizer(filepath.Join(dir, "tokenizer.json"), c)
	if err != nil {
		return err
	}
	weights, err := openSafetensors(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	defer weights.Close()
	tensors, err := smolTensors(ctx, weights, c)
	if err != nil {
		return err
	}

	metadata := prefixed("llama", map[string]any{
		"block_count":                      c.Layers,
		"context_length":                   c.Context,
		"embedding_length":                 c.Width,
		"feed_forward_length":              c.FeedForward,
		"vocab_size":                       c.Vocabulary,
		"attention.head_count":             c.Heads,
		"attention.head_count_kv":          c.KeyHeads,
		"attention.layer_norm_rms_epsilon": c.NormEpsilon,
		"rope.dimension_count":             c.Width / c.Heads,
		"rope.freq_base":                   c.RopeTheta,
	}, tokenizer)
	metadata["general.file_type"] = 7 // mostly Q8_0
	metadata["general.quantization_version"] = 2
	metadata["general.license"] = "apache-2.0"
	return write(w, metadata, tensors, progress)
}

func smolTokenizer(path string, c smolConfig) (map[string]any, error) {
	var file struct {
		Added []struct {
			ID int `json:"id"`
		} `json:"added_tokens"`
		Model struct {
			Vocab  map[string]int `json:"vocab"`
			Merges []string       `json:"merges"`
		} `json:"model"`
	}
	if err := readJSON(path, &file); err != nil {
		return nil, err
	}
	control := map[int]bool{}
	for _, added := range file.Added {
		control[added.ID] = true
	}
	tokens := make([]string, c.Vocabulary)
	kinds := slices.Repeat([]int32{tokenNormal}, c.Vocabulary)
	for token, id := range file.Model.Vocab {
		if id < 0 || id >= len(tokens) {
			return nil, fmt.Errorf("%s: token %d is outside the model's vocabulary", path, id)
		}
		tokens[id] = token
		if control[id] {
			kinds[id] = tokenControl
		}
	}
	return map[string]any{
		"model": "gpt2",
		// To llama.cpp "refact" and "smollm" are the same rule: single digits, then
		// GPT-2's split. Ollama's own engine knows only the first name, and would
		// silently split text another way under the second.
		"pre":           "refact",
		"tokens":        tokens,
		"token_type":    kinds,
		"merges":        file.Model.Merges,
		"bos_token_id":  c.BeginTokenID,
		"eos_token_id":  c.EndTokenID,
		"add_bos_token": false,
	}, nil
}

func smolTensors(ctx context.Context, weights *safetensors, c smolConfig) ([]tensor, error) {
	type source struct {
		from, to string
		rotary   bool
	}
	sources := []source{{"model.embed_tokens", "token_embd", false}, {"model.norm", "output_norm", false}}
	for layer := range c.Layers {
		for _, s := range []source{
			{"input_layernorm", "attn_norm", false},
			{"self_attn.q_proj", "attn_q", true},
			{"self_attn.k_proj", "attn_k", true},
			{"self_attn.v_proj", "attn_v", false},
			{"self_attn.o_proj", "attn_output", false},
			{"post_attention_layernorm", "ffn_norm", false},
			{"mlp.gate_proj", "ffn_gate", false},
			{"mlp.up_proj", "ffn_up", false},
			{"mlp.down_proj", "ffn_down", false},
		} {
			sources = append(sources, source{fmt.Sprintf("model.layers.%d.%s", layer, s.from), fmt.Sprintf("blk.%d.%s", layer, s.to), s.rotary})
		}
	}

	tensors := make([]tensor, len(sources))
	for i, s := range sources {
		t, err := weights.tensor(s.from + ".weight")
		if err != nil {
			return nil, err
		}
		t.name = s.to + ".weight"
		if t.rows > 1 && t.columns%q8Block == 0 {
			t.encoding = q8
		}
		read := t.row
		t.row = func(row int, values []float32) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if s.rotary {
				row = rotarySource(row, c.Width/c.Heads)
			}
			return read(row, values)
		}
		tensors[i] = t
	}
	return tensors, nil
}

// rotarySource returns the row of a query or key matrix that belongs at row. The
// dimensions that rotate together lie half a head apart in the source, and side by
// side in GGUF.
func rotarySource(row, headSize int) int {
	within := row % headSize
	return row - within + within/2 + within%2*headSize/2
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
