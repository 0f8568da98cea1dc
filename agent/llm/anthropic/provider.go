// Package anthropic is the llm.Provider for a server that speaks Anthropic's Messages API.
//
// It builds the SDK's services directly. The SDK's client would take credentials, headers and an address from the environment.
package anthropic

import (
	"context"
	"sync/atomic"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"lotse/agent/llm"
	"lotse/agent/llm/remote"
)

// Kind is this provider's name in the configuration and in records.
const Kind = "anthropic"

// Provider is one model on one server. It is safe for concurrent use.
type Provider struct {
	options remote.Options
	known   atomic.Pointer[traits]
}

// traits are what the server says that the model accepts. Ollama and llama.cpp say nothing.
type traits struct {
	told, schemas                             bool
	adaptive, enabled, disabled, betweenTools bool
}

// New does not connect.
func New(o remote.Options) *Provider { return &Provider{options: o} }

func (p *Provider) sdkOptions(e *remote.Exchange, retries int) []option.RequestOption {
	options := []option.RequestOption{
		option.WithBaseURL(p.options.URL), option.WithHTTPClient(e.Client()), option.WithMaxRetries(retries), option.WithoutOpenTelemetry(),
	}
	if e.Key != "" {
		options = append(options, option.WithAPIKey(e.Key))
	}
	return options
}

// Model implements llm.Provider.
func (p *Provider) Model(ctx context.Context) (llm.Model, error) {
	ctx, e, err := p.options.Begin(ctx)
	if err != nil {
		return p.options.Describe(Kind, 0), err
	}
	defer e.End()
	models := sdk.NewModelService(p.sdkOptions(e, 0)...)
	info, err := models.Get(ctx, p.options.Model, sdk.ModelGetParams{})
	if err != nil {
		return p.options.Describe(Kind, 0), e.Lookup(err)
	}
	can, thinking := info.Capabilities, info.Capabilities.Thinking.Types
	p.known.Store(&traits{
		told: can.JSON.Thinking.Valid(), schemas: can.StructuredOutputs.Supported,
		adaptive: thinking.Adaptive.Supported, enabled: thinking.Enabled.Supported,
		disabled: thinking.Disabled.Supported, betweenTools: thinking.BetweenTools.Supported,
	})
	return p.options.Describe(Kind, int(info.MaxInputTokens)), nil
}
