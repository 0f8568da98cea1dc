package ui

import "lotse/agent/skill/adapter"

func (p *Parts) adapters() *adapter.Set { return &adapter.Set{} }
