package adapter

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lotse/installer/config"
)

func mcpServer(options *mcp.StreamableHTTPOptions, release <-chan struct{}) http.Handler {
	type query struct {
		Q string `json:"q"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "crm", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "find"}, func(ctx context.Context, r *mcp.CallToolRequest, in query) (*mcp.CallToolResult, map[string]any, error) {
		switch in.Q {
		case "fail":
			return nil, nil, errors.New("no such customer")
		case "huge":
			in.Q = strings.Repeat("x", maxReply)
		case "slow":
			select {
			case <-ctx.Done():
			case <-release:
			}
		}
		return nil, map[string]any{"name": in.Q, "pay": 9, "echo": r.Extra.Header.Get("Authorization"), "for": r.Extra.Header.Get("X-User")}, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func TestMCP(t *testing.T) {
	for name, options := range map[string]*mcp.StreamableHTTPOptions{"sessions": nil, "stateless": {Stateless: true, JSONResponse: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			release := make(chan struct{})
			defer close(release)
			var current atomic.Value
			current.Store(mcpServer(options, release))
			var s *service
			s = serve(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Header.Get("Authorization") != "Bearer "+secret:
					w.WriteHeader(http.StatusUnauthorized)
				case len(s.requests(`"drop"`)) > 0:
					panic(http.ErrAbortHandler)
				default:
					current.Load().(http.Handler).ServeHTTP(w, r)
				}
			})
			set, log := setOf(s.address())
			server := config.MCPServer{URL: s.URL + "/mcp"}
			set.Servers = map[string]Server{"crm": {server.URL, "key", server.Dial}, "locked": {server.URL, "", server.Dial}}
			tool := toolOf(t, `effect: write, parameters: {q: {type: string}},
				runtime_spec: {kind: mcp, server: crm, tool: find, headers: {X-User: "{user:name}"}, pick: [name, echo, for]}`)

			holds(t, send(t, set, tool, `{"q":"Jo"}`), `{"echo":"Bearer [removed]","for":"erika","name":"Jo"}`)
			current.Store(mcpServer(options, release))
			holds(t, send(t, set, toolOf(t, `runtime_spec: {kind: mcp, server: crm, tool: find, body: {q: "{a} restarted"}}`), `{"a":"has"}`), `"name":"has restarted"`)
			holds(t, send(t, set, tool, `{"q":"fail"}`), "failed", "no such customer")
			holds(t, send(t, set, tool, `{"q":"huge"}`), "failed", "larger than 2 MiB")
			holds(t, send(t, set, toolOf(t, `runtime_spec: {kind: mcp, server: crm, tool: fnid}`), `{}`), "nothing was sent")
			holds(t, send(t, set, toolOf(t, `runtime_spec: {kind: mcp, server: locked, tool: find}`), `{}`), "Nothing was sent")
			holds(t, log, "it has: find", "Unauthorized", "!s3cr")

			set.Timeout = 200 * time.Millisecond
			holds(t, send(t, set, tool, `{"q":"slow"}`), "did not answer")
			set.Timeout = 0
			holds(t, send(t, set, tool, `{"q":"drop"}`), "not known whether")
			for _, q := range []string{"Jo", "fail", "huge", "drop"} {
				if got := s.requests(`"q":"` + q); len(got) != 1 {
					t.Errorf("%s was sent %d times", q, len(got))
				}
			}
		})
	}
}
