package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ollama/ollama/api"

	"lotse/installer/setup/gguf"
)

var (
	//go:embed templates/smollm2.gotmpl
	plainTemplate string
	//go:embed templates/smollm2-tools.gotmpl
	toolsTemplate string
)

// demoStandIn is the demo's model where Gemma 4 cannot be had.
const demoStandIn = "smollm2-1.7b"

// The embedding models that stand in for EmbeddingGemma.
const (
	multilingualStandIn = "multilingual-minilm"
	englishStandIn      = "e5-small-v2"
)

// standIn makes a model's file, and returns its path and how to prompt it.
type standIn func(context.Context, *machine) (string, *api.CreateRequest, error)

// standIns are the models that need no access to Ollama's library.
func standIns() map[string]standIn {
	large := hubModel{
		repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
		config:     "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
		weights:    "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
	}
	small := hubModel{
		repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
		config:     "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
		weights:    "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
	}
	large.tokenizer = "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"
	small.tokenizer = large.tokenizer
	multilingual := hubModel{
		repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
		config:     "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
		tokenizer:  "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
		weights:    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
	}
	english := hubModel{
		repository: "intfloat/e5-small-v2",
		config:     "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
		tokenizer:  "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
		weights:    "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
	}
	return map[string]standIn{
		multilingualStandIn:    multilingual.embedder,
		englishStandIn:         english.embedder,
		demoStandIn:            large.with(plainTemplate),
		demoStandIn + "-tools": large.with(toolsTemplate),
		"smollm2-135m":         small.with(plainTemplate),
		"smollm2-135m-tools":   small.with(toolsTemplate),
		"tiny-gemma3":          tinyGemma3,
		"tiny-gemma4":          tinyGemma4,
	}
}

// hubModel is a model on Hugging Face, with the SHA-256 of each file.
type hubModel struct {
	repository                 string
	config, tokenizer, weights string
}

func (h hubModel) with(template string) standIn {
	return func(ctx context.Context, m *machine) (string, *api.CreateRequest, error) {
		path, err := m.convert(ctx, h, "Q8_0", gguf.ConvertSmolLM)
		return path, &api.CreateRequest{
			Template:   template,
			Parameters: map[string]any{"stop": []string{"<|im_start|>", "<|im_end|>"}},
		}, err
	}
}

func (h hubModel) embedder(ctx context.Context, m *machine) (string, *api.CreateRequest, error) {
	path, err := m.convert(ctx, h, "F16", gguf.ConvertBERT)
	return path, &api.CreateRequest{}, err
}

type converter func(ctx context.Context, w io.Writer, dir string, progress func(done, total int64)) error

// convert returns the model as a GGUF file, and keeps only that.
func (m *machine) convert(ctx context.Context, h hubModel, encoding string, convert converter) (string, error) {
	name := filepath.Base(h.repository)
	path := m.path("gguf", name+"-"+encoding+".gguf")
	if exists(path) {
		return path, nil
	}
	m.say("Getting %s from Hugging Face.", h.repository)
	dir := m.path("downloads", name)
	for _, file := range [][2]string{{"config.json", h.config}, {"tokenizer.json", h.tokenizer}, {"model.safetensors", h.weights}} {
		url := strings.TrimSuffix(m.hub, "/") + "/" + h.repository + "/resolve/main/" + file[0]
		if err := m.download(ctx, url, file[1], filepath.Join(dir, file[0])); err != nil {
			return "", err
		}
	}
	meter := m.meter()
	defer meter.end()
	err := writeWhole(path, func(w io.Writer) error {
		return convert(ctx, w, dir, func(done, total int64) { meter.show("converting to GGUF", done, total) })
	})
	if err != nil {
		return "", fmt.Errorf("convert %s: %w", name, err)
	}
	return path, os.RemoveAll(dir)
}

// tinyGemma3 takes Ollama's own template for Gemma 3, from the module's source, so
// that tests meet its real gaps.
func tinyGemma3(ctx context.Context, m *machine) (string, *api.CreateRequest, error) {
	const module = "github.com/ollama/ollama"
	source, err := command(ctx, nil, "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return "", nil, fmt.Errorf("find the source of %s: %w", module, err)
	}
	template, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(source)), "template", "gemma3-instruct.gotmpl"))
	if err != nil {
		return "", nil, err
	}
	path, err := m.tinyGemma("gemma3")
	return path, &api.CreateRequest{Template: string(template), Parameters: map[string]any{"stop": []string{"<end_of_turn>"}}}, err
}

func tinyGemma4(_ context.Context, m *machine) (string, *api.CreateRequest, error) {
	path, err := m.tinyGemma("gemma4")
	return path, &api.CreateRequest{}, err
}

func (m *machine) tinyGemma(architecture string) (string, error) {
	path := m.path("gguf", "tiny-"+architecture+".gguf")
	return path, writeWhole(path, func(w io.Writer) error { return gguf.WriteTinyGemma(w, architecture) })
}
