package gguf

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// bertConfig is the part of config.json that the file needs.
type bertConfig struct {
	Layers      int     `json:"num_hidden_layers"`
	Context     int     `json:"max_position_embeddings"`
	Width       int     `json:"hidden_size"`
	FeedForward int     `json:"intermediate_size"`
	Heads       int     `json:"num_attention_heads"`
	NormEpsilon float64 `json:"layer_norm_eps"`
	TokenTypes  int     `json:"type_vocab_size"`
}

// ConvertBERT writes a BERT embedding model that pools by the mean, from the
// config.json, tokenizer.json and model.safetensors in dir.
func ConvertBERT(ctx context.Context, w io.Writer, dir string, progress func(done, total int64)) error {
	var c bertConfig
	if err := readJSON(filepath.Join(dir, "config.json"), &c); err != nil {
		return err
	}
	tokenizer, vocabulary, err := bertTokenizer(filepath.Join(dir, "tokenizer.json"))
	if err != nil {
		return err
	}
	tokenizer["token_type_count"] = c.TokenTypes
	weights, err := openSafetensors(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	defer weights.Close()

	var tensors []tensor
	for _, name := range bertNames(c.Layers) {
		t, err := weights.tensor(name[0])
		if err != nil {
			return err
		}
		switch t.name = name[1]; {
		case t.name == "token_embd.weight":
			// The table may be padded past the vocabulary.
			t.rows, t.encoding = min(t.rows, vocabulary), f16
		case t.rows > 1 && strings.HasPrefix(t.name, "blk."):
			t.encoding = f16
		}
		read := t.row
		t.row = func(row int, values []float32) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return read(row, values)
		}
		tensors = append(tensors, t)
	}
	metadata := prefixed("bert", map[string]any{
		"block_count":                  c.Layers,
		"context_length":               c.Context,
		"embedding_length":             c.Width,
		"feed_forward_length":          c.FeedForward,
		"attention.head_count":         c.Heads,
		"attention.layer_norm_epsilon": c.NormEpsilon,
		"attention.causal":             false,
		"pooling_type":                 1, // the mean
	}, tokenizer)
	metadata["general.file_type"] = 1 // mostly F16
	return write(w, metadata, tensors, progress)
}

// bertNames pairs each tensor's name in the source with its name in GGUF.
func bertNames(layers int) [][2]string {
	names := [][2]string{
		{"embeddings.word_embeddings.weight", "token_embd.weight"},
		{"embeddings.position_embeddings.weight", "position_embd.weight"},
		{"embeddings.token_type_embeddings.weight", "token_types.weight"},
	}
	biased := func(from, to string) {
		names = append(names, [2]string{from + ".weight", to + ".weight"}, [2]string{from + ".bias", to + ".bias"})
	}
	biased("embeddings.LayerNorm", "token_embd_norm")
	for layer := range layers {
		for _, name := range [][2]string{
			{"attention.self.query", "attn_q"},
			{"attention.self.key", "attn_k"},
			{"attention.self.value", "attn_v"},
			{"attention.output.dense", "attn_output"},
			{"attention.output.LayerNorm", "attn_output_norm"},
			{"intermediate.dense", "ffn_up"},
			{"output.dense", "ffn_down"},
			{"output.LayerNorm", "layer_output_norm"},
		} {
			biased(fmt.Sprintf("encoder.layer.%d.%s", layer, name[0]), fmt.Sprintf("blk.%d.%s", layer, name[1]))
		}
	}
	return names
}

func bertTokenizer(path string) (metadata map[string]any, vocabulary int, err error) {
	var file struct {
		Normalizer struct {
			Map []byte `json:"precompiled_charsmap"`
		} `json:"normalizer"`
		Model struct {
			Type  string          `json:"type"`
			Vocab json.RawMessage `json:"vocab"`
		} `json:"model"`
	}
	if err := readJSON(path, &file); err != nil {
		return nil, 0, err
	}
	var tokens, special []string
	switch file.Model.Type {
	case "WordPiece":
		tokens, err = wordPieces(file.Model.Vocab)
		metadata, special = map[string]any{"model": "bert"}, []string{"[CLS]", "[SEP]", "[PAD]", "[UNK]"}
	case "Unigram":
		var scores []float32
		tokens, scores, err = unigrams(file.Model.Vocab)
		metadata, special = map[string]any{
			"model": "t5", "scores": scores, "precompiled_charsmap": file.Normalizer.Map,
			"add_space_prefix": true, "remove_extra_whitespaces": true,
		}, []string{"<s>", "</s>", "<pad>", "<unk>"}
	default:
		err = fmt.Errorf("no conversion for a %q tokenizer", file.Model.Type)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	kinds := slices.Repeat([]int32{tokenNormal}, len(tokens))
	for i, role := range []string{"bos", "eos", "padding", "unknown"} {
		id := slices.Index(tokens, special[i])
		if id < 0 {
			return nil, 0, fmt.Errorf("%s has no token %s", path, special[i])
		}
		if metadata[role+"_token_id"], kinds[id] = id, tokenControl; role == "unknown" {
			kinds[id] = tokenUnknown
		}
	}
	metadata["tokens"], metadata["token_type"] = tokens, kinds
	metadata["add_bos_token"], metadata["add_eos_token"] = true, true
	return metadata, len(tokens), nil
}

// wordPieces marks the pieces that begin a word, where the source marks those that continue one.
func wordPieces(vocab []byte) ([]string, error) {
	var ids map[string]int
	if err := json.Unmarshal(vocab, &ids); err != nil {
		return nil, err
	}
	tokens := make([]string, len(ids))
	for token, id := range ids {
		if id < 0 || id >= len(tokens) {
			return nil, fmt.Errorf("token %d is outside the vocabulary", id)
		}
		rest, continues := strings.CutPrefix(token, "##")
		if special := strings.HasPrefix(token, "[") && strings.HasSuffix(token, "]"); !continues && !special {
			rest = "▁" + token
		}
		tokens[id] = rest
	}
	return tokens, nil
}

func unigrams(vocab []byte) (tokens []string, scores []float32, err error) {
	var pairs [][2]any
	err = json.Unmarshal(vocab, &pairs)
	for _, pair := range pairs {
		token, _ := pair[0].(string)
		score, _ := pair[1].(float64)
		tokens, scores = append(tokens, token), append(scores, float32(score))
	}
	return tokens, scores, err
}
