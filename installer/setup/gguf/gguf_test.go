package gguf

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	reader "github.com/ollama/ollama/fs/gguf"
	"github.com/x448/float16"
)

// readBack opens what write produces with Ollama's own reader.
func readBack(t *testing.T, write func(io.Writer) error) *reader.File {
	t.Helper()
	var data bytes.Buffer
	if err := write(&data); err != nil {
		t.Fatal(err)
	}
	file, err := reader.Open(save(t, t.TempDir(), "model.gguf", data.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func save(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// smallSource writes a one-layer SmolLM2 with heads of size 4. In each matrix the
// value at a row and column is (row+1)*(column%3-1), which bfloat16 holds exactly.
func smallSource(t *testing.T) string {
	t.Helper()
	shapes := map[string][]int{"model.embed_tokens": {3, 32}, "model.norm": {32}}
	for name, shape := range map[string][]int{
		"input_layernorm": {32}, "post_attention_layernorm": {32},
		"self_attn.q_proj": {32, 32}, "self_attn.k_proj": {8, 32}, "self_attn.v_proj": {8, 32}, "self_attn.o_proj": {32, 32},
		"mlp.gate_proj": {32, 32}, "mlp.up_proj": {32, 32}, "mlp.down_proj": {32, 32},
	} {
		shapes["model.layers.0."+name] = shape
	}
	index := map[string]any{"__metadata__": map[string]string{"format": "pt"}}
	var values []byte
	for name, shape := range shapes {
		start, count := len(values), 1
		for _, n := range shape {
			count *= n
		}
		for i := range count {
			values = le.AppendUint16(values, uint16(math.Float32bits(float32((i/32+1)*(i%32%3-1)))>>16))
		}
		index[name+".weight"] = map[string]any{"dtype": "BF16", "shape": shape, "data_offsets": []int{start, len(values)}}
	}
	header, err := json.Marshal(index)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	save(t, dir, "model.safetensors", slices.Concat(le.AppendUint64(nil, uint64(len(header))), header, values))
	save(t, dir, "config.json", []byte(`{"num_hidden_layers":1,"hidden_size":32,"num_attention_heads":8,"num_key_value_heads":2,"vocab_size":3,"rope_theta":1e5}`))
	save(t, dir, "tokenizer.json", []byte(`{"added_tokens":[{"id":0}],"model":{"vocab":{"b":2,"<|im_end|>":0,"a":1},"merges":["a b"]}}`))
	return dir
}

func TestConvertSmolLM(t *testing.T) {
	dir := smallSource(t)
	file := readBack(t, func(w io.Writer) error { return ConvertSmolLM(t.Context(), w, dir, nil) })
	tokens, kinds := file.KeyValue("tokenizer.ggml.tokens").Strings(), file.KeyValue("tokenizer.ggml.token_type").Ints()
	if !slices.Equal(tokens, []string{"<|im_end|>", "a", "b"}) || !slices.Equal(kinds, []int64{3, 1, 1}) {
		t.Errorf("the tokens are %q, of the kinds %v", tokens, kinds)
	}
	if file.KeyValue("rope.dimension_count").Uint() != 4 || file.KeyValue("rope.freq_base").Float() != 1e5 || file.NumTensors() != 11 {
		t.Errorf("the settings or the number of tensors (%d) are wrong", file.NumTensors())
	}

	for name, sourceRows := range map[string][]int{
		"blk.0.attn_k.weight": {0, 2, 1, 3, 4, 6, 5, 7},
		"blk.0.attn_v.weight": {0, 1, 2, 3, 4, 5, 6, 7},
	} {
		_, r, err := file.TensorReader(name)
		if err != nil {
			t.Fatal(err)
		}
		for row, source := range sourceRows {
			block := make([]byte, 34)
			if _, err := io.ReadFull(r, block); err != nil {
				t.Fatal(err)
			}
			for column, quantised := range block[2:] {
				got := float16.Frombits(le.Uint16(block)).Float32() * float32(int8(quantised))
				if want := (source + 1) * (column%3 - 1); math.Abs(float64(got)-float64(want)) > 0.01 {
					t.Fatalf("%s[%d][%d] is %g, want %d", name, row, column, got, want)
				}
			}
		}
	}
}

func TestConvertRefusesADamagedSource(t *testing.T) {
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		dir := smallSource(t)
		if err := os.Truncate(filepath.Join(dir, name), 20); err != nil {
			t.Fatal(err)
		}
		if err := ConvertSmolLM(t.Context(), io.Discard, dir, nil); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("with a short %s: %v", name, err)
		}
	}
}

func TestTinyGemmaEndsATurnWithItsOwnMarker(t *testing.T) {
	for architecture, want := range map[string]string{"gemma3": "<end_of_turn>", "gemma4": "<turn|>"} {
		file := readBack(t, func(w io.Writer) error { return WriteTinyGemma(w, architecture) })
		got := file.KeyValue("tokenizer.ggml.tokens").Strings()[file.KeyValue("tokenizer.ggml.eot_token_id").Uint()]
		if got != want || file.KeyValue("general.architecture").String() != architecture {
			t.Errorf("%s ends a turn with %s", architecture, got)
		}
	}
}
