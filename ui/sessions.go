package ui

import (
	"lotse/bridge"
	"lotse/ui/reply"
)

// sessions is the handler of the panels' sockets.
func (p *Parts) sessions() (*bridge.Bridge, error) {
	secret, err := p.store.Secret("identity")
	if err != nil {
		return nil, err
	}
	return bridge.New(bridge.Options{Agent: p.agent, Catalogs: p.store, Secret: secret, Log: p.log}), nil
}

// userRoutes are the public routes by which users of the panel sign in, without the base path.
func (p *Parts) userRoutes() map[string]reply.Handler { return nil }
