package ui

import "lotse/bridge"

// sessions is the handler of the panels' sockets.
func (p *Parts) sessions() (*bridge.Bridge, error) {
	secret, err := p.store.Secret("identity")
	if err != nil {
		return nil, err
	}
	return bridge.New(bridge.Options{Agent: p.agent, Catalogs: p.store, Secret: secret, Log: p.log}), nil
}
