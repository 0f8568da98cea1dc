package ui

import (
	"lotse/installer/config"
	"lotse/store/account"
	"lotse/ui/api"
	"lotse/ui/auth"
)

// staffParts are made when they are first needed.
type staffParts struct{}

func (p *Parts) proxies() auth.Proxies { return config.Prefixes(p.config.SignIn.Proxies) }

func (p *Parts) apiOptions() api.Options {
	return api.Options{
		Store: p.store, Index: p.index, Agent: p.agent, Log: p.log,
		Principal: account.CommandLine(),
		Status:    api.Status{Ollama: p.config.OllamaShown(), Model: ModelName(p.config)},
	}
}
