// Package adapter turns a registered Tool and its arguments into a call.
package adapter

import (
	"context"
	"encoding/json"

	"lotse/agent/page"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// Set holds what the adapters need: the hosts that are allowed, the secrets and the MCP servers.
type Set struct{}

// Call is ready to be sent, and nothing of it has been. One field is set.
type Call struct {
	// Send makes the call from the server, once. Its text is bounded and holds no secret; its error is a fault.
	Send func(context.Context) (string, error)
	// Request is for the page to send, in the user's own session. Pass its reply to Result.
	Request *page.Request
}

// Schema is the JSON Schema of a Tool's arguments.
func Schema(*catalog.Tool) json.RawMessage { return json.RawMessage(`{"type":"object"}`) }

// Usable says why the user cannot call the Tool at all, or returns nil.
func (s *Set) Usable(*catalog.Tool, account.Principal) error { return nil }

// Prepare takes arguments that fit the Tool's Schema.
func (s *Set) Prepare(t *catalog.Tool, p account.Principal, args map[string]any) (Call, error) {
	return Call{}, fault.New(fault.Unavailable, "%s cannot be called.", t.Name)
}

// Result makes a short, honest text of a reply that the page got. The Tool is nil for one of the page's own skills.
func Result(_ *catalog.Tool, r page.Response) (string, error) { return r.Body, nil }
