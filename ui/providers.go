package ui

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"lotse/agent"
	"lotse/agent/llm"
	"lotse/agent/llm/anthropic"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/openai"
	"lotse/agent/llm/remote"
	"lotse/agent/mask"
	"lotse/installer/config"
	"lotse/search"
	"lotse/store/account"
	"lotse/store/fault"
	"lotse/ui/api"
)

// remoteSlots is the default for a server that batches its requests, which Ollama by default does not.
const remoteSlots = 4

// Masker masks as the configuration says.
func Masker(c config.Config) *mask.Masker {
	given := c.Providers.Masking
	rules := mask.Rules{Except: given.Except}
	for _, name := range slices.Sorted(maps.Keys(given.Patterns)) {
		rules.Patterns = append(rules.Patterns, mask.Pattern{Name: name, Match: given.Patterns[name].Regexp()})
	}
	for _, p := range given.ExceptPatterns {
		rules.ExceptPatterns = append(rules.ExceptPatterns, p.Regexp())
	}
	return mask.New(rules)
}

func providerNames(c config.Config) []string {
	return append(slices.Sorted(maps.Keys(c.Providers.Named)), config.DefaultProvider)
}

// ProviderRefusal says why a provider may not be used, if it may not.
func ProviderRefusal(c config.Config, name string) error {
	switch p, known := c.Providers.Named[name]; {
	case name == "" || name == config.DefaultProvider:
	case !known:
		return agent.UnknownProvider(name, providerNames(c))
	case !p.OnPremises && !c.Providers.AllowThirdParties:
		return fault.New(fault.Forbidden, "The provider %s counts as a third party, and only providers on the premises are allowed. "+
			"If its server is your own, give it `on_premises: true`; to let prompts leave, set `allow_third_parties: true`.", name)
	}
	return nil
}

// providers wraps each third party in the mask, so that nothing else has a way to it.
func (p *Parts) providers() (map[string]agent.Provider, error) {
	providers := map[string]agent.Provider{}
	for name, c := range p.config.Providers.Named {
		made := agent.Provider{Slots: c.Slots, ThirdParty: !c.OnPremises, Refusal: ProviderRefusal(p.config, name)}
		if made.Refusal == nil && c.Model == "" {
			made.Refusal = fault.New(fault.Unavailable, "The provider %s has no `model`, and so serves only for embeddings. Give it one.", name)
		}
		if c.Kind != config.KindOllama {
			made.Slots = cmp.Or(c.Slots, remoteSlots)
		}
		if made.Refusal == nil {
			var err error
			if made.Model, err = p.model(name, c); err != nil {
				return nil, fmt.Errorf("provider %s: %w", name, err)
			}
		}
		providers[name] = made
	}
	return providers, nil
}

func (p *Parts) model(name string, c config.Provider) (model llm.Provider, err error) {
	switch o := p.remoteOptions(name, c); c.Kind {
	case config.KindOpenAI:
		model = openai.New(o)
	case config.KindAnthropic:
		model = anthropic.New(o)
	default:
		model, err = ollama.New(p.ollamaOptions(o))
	}
	if err != nil || c.OnPremises {
		return model, err
	}
	key, err := p.store.Secret("masking")
	return Masker(p.config).Provider(model, key), err
}

// embedder is nil where search goes by words alone.
func (p *Parts) embedder() (e search.Embedder, thirdParty bool, err error) {
	model, name := EmbedderName(p.config), p.config.Providers.Embedding
	if err := ProviderRefusal(p.config, name); err != nil {
		return nil, false, fmt.Errorf("embedding_provider: %w", err)
	}
	c, named := p.config.Providers.Named[name]
	switch {
	case model == config.NoModel:
		return nil, false, nil
	case !named:
		e, err = ollama.NewEmbedder(ollama.Options{URL: p.config.Ollama, Model: model, KeepAlive: p.config.KeepAlive, Client: p.config.Client()})
		return e, false, err
	}
	c.Model = model
	switch o := p.remoteOptions(name, c); c.Kind {
	case config.KindOpenAI:
		e = openai.NewEmbedder(o)
	case config.KindOllama:
		e, err = ollama.NewEmbedder(p.ollamaOptions(o))
	default:
		err = fmt.Errorf("embedding_provider: %s is of kind %s, which has no embeddings; name one of kind openai or ollama", name, c.Kind)
	}
	if err != nil || c.OnPremises {
		return e, false, err
	}
	return Masker(p.config).Embedder(e), true, nil
}

func (p *Parts) remoteOptions(name string, c config.Provider) remote.Options {
	o := remote.Options{
		Name: name, URL: c.URL, Model: c.Model, Context: c.Context, Think: c.Think,
		NoTools: c.Tools != nil && !*c.Tools, SystemMessages: c.SystemMessages, Client: p.config.ProviderClient(c),
	}
	if c.Key != "" {
		o.Key = func() (string, error) { return p.store.Unseal(c.Key, c.Host()) }
	}
	return o
}

func (p *Parts) ollamaOptions(o remote.Options) ollama.Options {
	if o.Key != nil {
		o.Client.Transport = bearer{o.Client.Transport, o.Key}
	}
	return ollama.Options{URL: o.URL, Model: o.Model, Context: o.Context, Think: o.Think, KeepAlive: p.config.KeepAlive, Client: o.Client}
}

// bearer is for an Ollama behind a proxy that asks for a token.
type bearer struct {
	next http.RoundTripper
	key  func() (string, error)
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	key, err := b.key()
	if err != nil {
		return nil, err
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+key)
	return b.next.RoundTrip(r)
}

func (p *Parts) status() api.Status {
	return api.Status{Ollama: p.config.OllamaShown(), Model: ModelName(p.config)}
}

// reportProviders tells the operator at the start what leaves the premises, and which domains have no model.
func (p *Parts) reportProviders(ctx context.Context) {
	if name := p.config.Providers.Embedding; p.searchLeaves {
		p.log.Warn("the questions and content of every domain go, masked, to a third party to be embedded", "provider", name)
	}
	domains, _ := p.store.Domains(account.CommandLine()) // /readyz reports a store that cannot be read.
	for _, d := range domains {
		if err := ProviderRefusal(p.config, d.Provider); err != nil {
			p.log.Warn("a domain's provider cannot be used, so it is answered without a model", "domain", d.ID, "why", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.config.Providers.Named)) {
		c := p.config.Providers.Named[name]
		if c.Model == "" {
			continue
		}
		log := p.log.With("provider", name, "url", c.URL, "model", c.Model, "on_premises", c.OnPremises)
		switch _, err := p.agent.ModelOf(ctx, name); {
		case ctx.Err() != nil:
			return
		case err != nil:
			log.Warn("a provider is not ready", "why", err)
		default:
			log.Info("a provider is ready")
		}
	}
}
