package ui

import (
	"net/http"
	"sync"

	"lotse/ui/api"
)

// PENDING: this file stands in for the field Parts.staff, and for OperatorAPI with apiOptions.
var pendingStaff sync.Map

func (p *Parts) staffOf() *staffParts {
	s, _ := pendingStaff.LoadOrStore(p, &staffParts{})
	return s.(*staffParts)
}

// CommandAPI is OperatorAPI.
func (p *Parts) CommandAPI() http.Handler { return api.New(p.apiOptions()) }
