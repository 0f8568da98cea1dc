package api

import (
	"net/http"

	"lotse/store"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/ui/reply"
)

// ApplyRequest makes a stored domain equal to Catalog.
type ApplyRequest struct {
	Catalog catalog.Catalog `json:"catalog"`
	DryRun  bool            `json:"dry_run,omitempty"`
	Force   bool            `json:"force,omitempty"`
}

func (h handlers) domains(w http.ResponseWriter, _ *http.Request) error {
	domains, err := h.Store.Domains(h.Principal)
	if err != nil {
		return err
	}
	return reply.JSON(w, append([]catalog.Domain{}, domains...))
}

func (h handlers) export(w http.ResponseWriter, r *http.Request) error {
	c, err := h.Store.Catalog(h.Principal, r.PathValue("domain"))
	if err != nil {
		return err
	}
	return reply.JSON(w, c)
}

func (h handlers) apply(w http.ResponseWriter, r *http.Request) error {
	var request ApplyRequest
	if err := decode(w, r, maxCatalog, &request); err != nil {
		return err
	}
	id := r.PathValue("domain")
	if request.Catalog.Domain.ID != id {
		return fault.New(fault.Invalid, "The address names the domain %q and the body %q. Make them agree.", id, request.Catalog.Domain.ID)
	}
	changes, err := h.Index.Apply(r.Context(), h.Principal, &request.Catalog, store.ApplyOptions{DryRun: request.DryRun, Force: request.Force})
	if err != nil {
		return err
	}
	if !request.DryRun {
		h.Log.Info("domain applied", "domain", id, "actor", h.Principal.Owner())
	}
	return reply.JSON(w, changes)
}
