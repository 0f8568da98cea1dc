// Package api is the JSON API under /api/v1, and its client. The commands use it
// through the control socket, or, when no service runs, inside their own process.
package api

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"lotse/agent"
	"lotse/search"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/fault"
	"lotse/ui/reply"
)

// The bytes that a request's body may have.
const (
	maxCatalog = 256 << 20
	maxRequest = 1 << 20
)

// Options are all required.
type Options struct {
	Store *store.Store
	Index *search.Index
	Agent *agent.Agent
	Log   *slog.Logger
	// Principal is whom every request acts as. Authentication comes before this handler.
	Principal account.Principal
	Status    Status
}

// Status is the settings of a service that a command cannot change.
type Status struct {
	Ollama string `json:"ollama"`
	Model  string `json:"model"`
}

type handlers Options

// New returns the API's routes.
func New(o Options) http.Handler {
	h := handlers(o)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]reply.Handler{
		"GET /api/v1/status":                    h.status,
		"GET /api/v1/domains":                   h.domains,
		"GET /api/v1/domains/{domain}":          h.export,
		"PUT /api/v1/domains/{domain}":          h.apply,
		"POST /api/v1/domains/{domain}/ask":     h.ask,
		"POST /api/v1/domains/{domain}/search":  h.search,
		"GET /api/v1/domains/{domain}/files":    h.files,
		"GET /api/v1/domains/{domain}/file":     h.getFile,
		"POST /api/v1/domains/{domain}/vectors": h.embed,
		"POST /api/v1/files/missing":            h.missingFiles,
		"PUT /api/v1/files/{digest}":            h.putFile,
		"/":                                     unknown,
	} {
		mux.Handle(pattern, reply.Wrap(o.Log, h.frank(handle)))
	}
	return mux
}

// frank shows an internal error to an operator, who could read it in the log anyway.
func (h handlers) frank(handle reply.Handler) reply.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := handle(w, r)
		if err != nil && fault.KindOf(err) == fault.Internal && h.Principal.Kind == account.Operator && r.Context().Err() == nil {
			return fault.New(fault.Internal, "%v", err)
		}
		return err
	}
}

func (h handlers) status(w http.ResponseWriter, _ *http.Request) error {
	return reply.JSON(w, h.Status)
}

func unknown(_ http.ResponseWriter, r *http.Request) error {
	return fault.New(fault.NotFound, "The API has no %s %s. If Lotse was upgraded, restart the service.", r.Method, r.URL.Path)
}

// decode refuses unknown fields, so that a newer command cannot lose content to an older service.
func decode(w http.ResponseWriter, r *http.Request, limit int64, into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, limit))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.New(fault.TooLarge, "The request is past the limit of %d MiB. Send less at once.", limit>>20)
	}
	if err != nil {
		return fault.New(fault.Invalid, "The request cannot be read (%v). If Lotse was upgraded, restart the service.", err)
	}
	return nil
}
