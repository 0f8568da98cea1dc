package ollama

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"

	"lotse/store/fault"
)

// Models manages the models of one Ollama server.
type Models struct {
	server server
}

// Installed is a model that the server has.
type Installed struct {
	Name     string
	Size     int64
	Modified time.Time
	// Family, Parameters and Quantization are as the server words them: gemma4, 8.0B, Q4_K_M.
	Family, Parameters, Quantization string
	// RemoteHost is set for a stub whose model runs elsewhere. Lotse refuses those.
	RemoteHost string
}

// Progress is a step of a pull or an import. Total is 0 where the step has no size.
type Progress struct {
	Status      string
	Done, Total int64
}

// NewModels checks the address. It does not connect. Client may be nil.
func NewModels(url string, client *http.Client) (*Models, error) {
	srv, err := newServer(url, client)
	if err != nil {
		return nil, err
	}
	return &Models{server: srv}, nil
}

// List returns the server's models by name.
func (m *Models) List(ctx context.Context) ([]Installed, error) {
	list, err := ask(ctx, m.server, m.server.client().List)
	if err != nil {
		return nil, err
	}
	installed := make([]Installed, len(list.Models))
	for i, model := range list.Models {
		installed[i] = Installed{
			Name:         model.Name,
			Size:         model.Size,
			Modified:     model.ModifiedAt,
			Family:       model.Details.Family,
			Parameters:   model.Details.ParameterSize,
			Quantization: model.Details.QuantizationLevel,
			RemoteHost:   model.RemoteHost,
		}
	}
	slices.SortFunc(installed, func(a, b Installed) int { return strings.Compare(a.Name, b.Name) })
	return installed, nil
}

// Embeds reports whether an installed model is known to be an embedding model.
func (m *Models) Embeds(ctx context.Context, name string) bool {
	name, err := localName(name)
	if err == nil {
		_, err = (&Embedder{server: m.server, name: name}).inspect(ctx)
	}
	return err == nil
}

// Pull has the server download a model from its library. An interrupted pull
// resumes where it stopped. Progress may be nil.
func (m *Models) Pull(ctx context.Context, name string, progress func(Progress)) error {
	name, err := localName(name)
	if err != nil {
		return err
	}
	job := job{progress: progress}
	err = job.outcome(m.server.client().Pull(ctx, &api.PullRequest{Model: name}, job.step))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || !serverSaid(err):
		return m.server.explain(ctx, err)
	case strings.Contains(err.Error(), "file does not exist"):
		return fault.New(fault.NotFound, "Ollama's library has no model %s. Check the name at https://ollama.com/library.", name)
	case strings.Contains(err.Error(), "newer version of Ollama"):
		return fault.New(fault.Unavailable, "%s needs a newer Ollama than the one at %s. Upgrade it, then pull again.", name, m.server)
	}
	return fault.New(fault.Unavailable,
		"Ollama at %s could not pull %s (%s). Try again, or, without internet access, bring a GGUF file and use `lotse model import`.",
		m.server, name, brief(err))
}

// serverSaid tells an error in Ollama's words from a failure to talk to Ollama.
func serverSaid(err error) bool {
	_, unreachable := errors.AsType[*url.Error](err)
	_, unauthorised := errors.AsType[api.AuthorizationError](err)
	return !unreachable && !unauthorised && statusOf(err) != http.StatusNotFound
}

// job follows a stream of progress, which has succeeded only if it says so.
type job struct {
	progress  func(Progress)
	succeeded bool
}

func (j *job) report(p Progress) {
	if j.progress != nil {
		j.progress(p)
	}
}

func (j *job) step(r api.ProgressResponse) error {
	j.succeeded = r.Status == "success"
	j.report(Progress{Status: r.Status, Done: r.Completed, Total: r.Total})
	return nil
}

func (j *job) outcome(err error) error {
	if err == nil && !j.succeeded {
		return errors.New("it stopped before the end")
	}
	return err
}
