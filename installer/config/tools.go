package config

// Tools say which hosts and MCP servers a Tool may call.
type Tools struct{}

func toolsKeys() []key { return nil }
