package ollama

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/fs/gguf"

	"lotse/store/fault"
)

// ImportOptions say how a model is prompted. Left empty, that follows from the file.
type ImportOptions struct {
	// Template is the text of an Ollama prompt template.
	Template string
	// Renderer names a prompt format built into Ollama, such as gemma4-large or functiongemma.
	Renderer string
}

// Import installs a GGUF file under a name, with no access to the internet.
// Progress may be nil.
func (m *Models) Import(ctx context.Context, name, ggufFile string, o ImportOptions, progress func(Progress)) error {
	name, err := localName(name)
	if err != nil {
		return err
	}
	if o.Template != "" && o.Renderer != "" {
		return fault.New(fault.Invalid, "A model has a template or a renderer, not both. Leave one out.")
	}
	create, err := recipe(ggufFile, o)
	if err != nil {
		return err
	}
	// Reading the file takes a while, so first see that somebody is there to take it.
	if _, err := ask(ctx, m.server, m.server.client().Version); err != nil {
		return err
	}
	job := job{progress: progress}
	digest, err := m.upload(ctx, ggufFile, job.report)
	if err != nil {
		return err
	}
	create.Model, create.Files = name, map[string]string{"model.gguf": digest}
	err = job.outcome(m.server.client().Create(ctx, create, job.step))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || !serverSaid(err):
		return m.server.explain(ctx, err)
	}
	return fault.New(fault.Invalid,
		"Ollama at %s could not import %s (%s). Check the file and any template, and that this version of Ollama knows the model.",
		m.server, ggufFile, brief(err))
}

// recipe reads the file's header, and chooses how the model is to be prompted.
func recipe(path string, o ImportOptions) (*api.CreateRequest, error) {
	file, err := gguf.Open(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, fault.New(fault.Invalid, "Cannot %v. Give the path of a GGUF file that you may read.", err)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid,
			"%s is not a GGUF file. Download the model's GGUF build, or convert it with llama.cpp's convert_hf_to_gguf.py.", path)
	}
	defer file.Close()

	var parameters, end int64
	for _, tensor := range file.TensorInfos() {
		parameters += tensor.NumValues()
		end = max(end, int64(tensor.Offset)+tensor.NumBytes())
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if file.Err() != nil || parameters == 0 || file.TensorDataOffset()+end > info.Size() {
		return nil, fault.New(fault.Invalid, "%s is incomplete or damaged. Download or copy it again.", path)
	}

	create := &api.CreateRequest{Template: o.Template, Renderer: o.Renderer, Parser: o.Renderer}
	if file.KeyValue("general.architecture").String() != "gemma4" {
		return create, nil
	}
	if o.Template != "" {
		return nil, fault.New(fault.Invalid, "Ollama has Gemma 4's prompt format built in, and would ignore the template. Leave it out.")
	}
	create.Parser = "gemma4"
	// Gemma 4's recommended sampling, which a GGUF file does not carry.
	create.Parameters = map[string]any{"top_k": 64, "top_p": 0.95}
	create.Renderer = cmp.Or(o.Renderer, gemma4Renderer(parameters))
	return create, nil
}

// gemma4Renderer draws the line between e4b (8 billion parameters) and 12b. Ollama
// draws it above the 12b model's 11.95 billion, and relies on the model's name to
// put that right.
func gemma4Renderer(parameters int64) string {
	if parameters >= 10e9 {
		return "gemma4-large"
	}
	return "gemma4-small"
}

// upload returns the file's digest once the server has it.
func (m *Models) upload(ctx context.Context, path string, report func(Progress)) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	whole := func(status string) io.Reader {
		at := Progress{Status: status, Total: info.Size()}
		return readerFunc(func(p []byte) (int, error) {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			n, err := file.ReadAt(p, at.Done)
			if n > 0 {
				at.Done += int64(n)
				report(at)
			}
			return n, err
		})
	}

	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, whole("reading"), make([]byte, 1<<20)); err != nil {
		return "", fmt.Errorf("read %s: %w", path, err)
	}
	digest := fmt.Sprintf("sha256:%x", hash.Sum(nil))

	// The server resets the connection when it is sent a blob that it has.
	present, err := m.server.client().HeadBlob(ctx, digest)
	if err == nil && !present {
		err = m.server.client().CreateBlob(ctx, digest, whole("uploading"))
	}
	if err != nil {
		return "", m.server.explain(ctx, err)
	}
	return digest, nil
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
