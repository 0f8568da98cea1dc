// Package openai is the llm.Provider for a server that speaks OpenAI's Chat Completions:
// OpenAI itself, a gateway, or vLLM or llama.cpp on the premises.
//
// It builds the SDK's services directly. The SDK's client would take a key, headers and an address from the environment.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"lotse/agent/llm"
	"lotse/agent/llm/remote"
)

// Kind is this provider's name in the configuration and in records.
const Kind = "openai"

// Provider is one model on one server. It is safe for concurrent use.
type Provider struct {
	options remote.Options

	mu      sync.Mutex
	dialect dialect
}

// dialect is how this server differs from the others. No list of models says so: it is learnt from the server.
type dialect struct {
	// templated servers switch thinking through the model's chat template.
	templated bool
	// thinks is set once the model has thought, or has shown that it may, without being asked to.
	thinks bool
	// These are set once the server has rejected the parameter.
	noMaxTokens, noTemperature, noEffort, noUsage, noReasoning bool
}

// New does not connect.
func New(o remote.Options) *Provider { return &Provider{options: o} }

func (p *Provider) learn(change func(*dialect)) dialect {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.dialect)
	return p.dialect
}

func sdkOptions(o remote.Options, e *remote.Exchange, retries int) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL(o.URL), option.WithHTTPClient(e.Client()), option.WithAPIKey(e.Key), option.WithMaxRetries(retries),
	}
}

// listed is an entry of /models, with the window where vLLM, llama.cpp or a gateway puts it.
type listed struct {
	ID            string `json:"id"`
	OwnedBy       string `json:"owned_by"`
	MaxModelLen   int    `json:"max_model_len"`
	ContextLength int    `json:"context_length"`
	Meta          struct {
		Context int `json:"n_ctx"`
	} `json:"meta"`
}

// lookUp finds a model's entry. Where the server does not list its models, that is empty and no error.
func lookUp(ctx context.Context, o remote.Options) (listed, error) {
	ctx, e, err := o.Begin(ctx)
	if err != nil {
		return listed{}, err
	}
	defer e.End()
	models := sdk.NewModelService(sdkOptions(o, e, 0)...)
	page, err := models.List(ctx)
	if err != nil {
		return listed{}, e.Lookup(err)
	}
	var all []listed
	for _, m := range page.Data {
		var entry listed
		_ = json.Unmarshal([]byte(m.RawJSON()), &entry) // A field of another type stays empty.
		all = append(all, entry)
	}
	// llama.cpp with one model answers to any name.
	if i := slices.IndexFunc(all, func(m listed) bool {
		return strings.TrimSuffix(m.ID, ":latest") == strings.TrimSuffix(o.Model, ":latest") || m.OwnedBy == "llamacpp" && len(all) == 1
	}); i >= 0 {
		return all[i], nil
	}
	// An alias or a deployment may work without being listed.
	_, err = models.Get(ctx, o.Model)
	return listed{}, e.Lookup(err)
}

// Model implements llm.Provider. The protocol does not say whether a model has tools, so the configuration does.
func (p *Provider) Model(ctx context.Context) (llm.Model, error) {
	entry, err := lookUp(ctx, p.options)
	if entry.ID != "" {
		p.learn(func(d *dialect) { d.templated = entry.OwnedBy == "llamacpp" || entry.OwnedBy == "vllm" })
	}
	return p.options.Describe(Kind, cmp.Or(entry.MaxModelLen, entry.Meta.Context, entry.ContextLength)), err
}
