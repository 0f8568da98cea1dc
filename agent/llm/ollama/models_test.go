package ollama_test

import (
	"encoding/binary"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/store/fault"
)

func manage(t *testing.T, url string) *ollama.Models {
	t.Helper()
	models, err := ollama.NewModels(url, nil)
	if err != nil {
		t.Fatal(err)
	}
	return models
}

// modelFile writes a GGUF file whose one tensor claims some number of 32-bit
// weights, and which holds 32.
func modelFile(t *testing.T, architecture string, weights uint64) string {
	t.Helper()
	data := []byte("GGUF")
	for _, field := range []any{
		uint32(3), uint64(1), uint64(1),
		"general.architecture", uint32(8), architecture,
		"w", uint32(1), weights, uint32(0), uint64(0),
	} {
		if text, ok := field.(string); ok {
			data = append(binary.LittleEndian.AppendUint64(data, uint64(len(text))), text...)
		} else {
			data, _ = binary.Append(data, binary.LittleEndian, field)
		}
	}
	return write(t, append(data, make([]byte, -len(data)&31+32*4)...))
}

func write(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.gguf")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPullThenList(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "stub", RemoteHost: "https://elsewhere.invalid"})
	models := manage(t, server.URL)
	var steps []ollama.Progress
	if err := models.Pull(t.Context(), "gemma4:e4b", func(p ollama.Progress) { steps = append(steps, p) }); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(steps, ollama.Progress{Status: "writing layer", Done: 40, Total: 100}) {
		t.Errorf("reported %+v", steps)
	}
	list, err := models.List(t.Context())
	if err != nil || len(list) != 2 || list[0].Name != "gemma4:e4b" || list[0].Size == 0 || list[1].RemoteHost == "" {
		t.Errorf("listed %+v, %v", list, err)
	}
}

func TestFailedPullNamesTheRemedy(t *testing.T) {
	for _, c := range []struct {
		answer http.HandlerFunc
		kind   fault.Kind
		phrase string
	}{
		{lines(`{"error":"pull model manifest: file does not exist"}`), fault.NotFound, "no model gemma4:e4b"},
		{lines(`{"error":"pull model manifest: dial tcp: no such host"}`), fault.Unavailable, "lotse model import"},
		{lines(`{"error":"412: The model you are attempting to pull requires a newer version of Ollama."}`), fault.Unavailable, "Upgrade"},
		{lines(`{"status":"pulling","total":9,"completed":1}`), fault.Unavailable, "stopped before the end"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, fault.Unavailable, "not reachable"},
	} {
		server := ollamatest.New(t)
		server.Handle("/api/pull", c.answer)
		wantFault(t, manage(t, server.URL).Pull(t.Context(), "gemma4:e4b", nil), c.kind, c.phrase)
	}
}

func TestImportUploadsOnceAndChoosesThePrompt(t *testing.T) {
	server := ollamatest.New(t)
	for i, c := range []struct {
		architecture               string
		options                    ollama.ImportOptions
		renderer, parser, template string
		uploads                    bool
	}{
		{"gemma4", ollama.ImportOptions{}, "gemma4-small", "gemma4", "", true},
		{"gemma4", ollama.ImportOptions{Renderer: "gemma4-large"}, "gemma4-large", "gemma4", "", false},
		{"gemma3", ollama.ImportOptions{Renderer: "functiongemma"}, "functiongemma", "functiongemma", "", true},
		{"gemma3", ollama.ImportOptions{Template: "{{ .Prompt }}"}, "", "", "{{ .Prompt }}", false},
	} {
		uploaded := false
		err := manage(t, server.URL).Import(t.Context(), "mine", modelFile(t, c.architecture, 32), c.options, func(p ollama.Progress) {
			uploaded = uploaded || p.Status == "uploading" && p.Done == p.Total
		})
		if err != nil {
			t.Fatal(err)
		}
		var got api.CreateRequest
		if err := json.Unmarshal(server.Requests("/api/create")[i].Body, &got); err != nil {
			t.Fatal(err)
		}
		if got.Renderer != c.renderer || got.Parser != c.parser || got.Template != c.template || got.From != "" || uploaded != c.uploads {
			t.Errorf("%+v: uploaded %t, and created %+v", c, uploaded, got)
		}
	}
}

func TestImportRefusesBeforeItSends(t *testing.T) {
	server := ollamatest.New(t)
	for _, c := range []struct {
		file    string
		options ollama.ImportOptions
		phrase  string
	}{
		{write(t, []byte("\x10\x00\x00\x00\x00\x00\x00\x00{\"safetensors\":1}")), ollama.ImportOptions{}, "not a GGUF file"},
		{write(t, nil), ollama.ImportOptions{}, "not a GGUF file"},
		{t.TempDir(), ollama.ImportOptions{}, "not a GGUF file"},
		{filepath.Join(t.TempDir(), "absent.gguf"), ollama.ImportOptions{}, "Cannot open"},
		{modelFile(t, "llama", 64), ollama.ImportOptions{}, "incomplete"},
		{modelFile(t, "gemma4", 32), ollama.ImportOptions{Template: "x"}, "ignore the template"},
		{modelFile(t, "llama", 32), ollama.ImportOptions{Template: "x", Renderer: "y"}, "not both"},
	} {
		wantFault(t, manage(t, server.URL).Import(t.Context(), "mine", c.file, c.options, nil), fault.Invalid, c.phrase)
	}
	if sent := server.Requests("/"); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestImportNeedsSuccess(t *testing.T) {
	server := ollamatest.New(t)
	server.Handle("/api/create", lines(`{"status":"parsing GGUF"}`, `{"error":"unsupported architecture"}`))
	err := manage(t, server.URL).Import(t.Context(), "mine", modelFile(t, "llama", 32), ollama.ImportOptions{}, nil)
	wantFault(t, err, fault.Invalid, "unsupported architecture")
}
