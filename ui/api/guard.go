package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/ui/auth"
	"lotse/ui/reply"
)

// These stand in a route where its role would.
const (
	// anyStaff takes only credentials. The handler shows callers what is theirs.
	anyStaff account.Role = "staff"
	// operatorOnly keeps a route to the control socket, since no grant gives it.
	operatorOnly account.Role = "operator"
)

const someApp = " in some App"

// inSomeApp is for a route whose handler learns the App, and checks the role there.
func inSomeApp(role account.Role) account.Role { return role + someApp }

// workLimit replaces the server's own limits for a known caller, whose upload or question may take long.
const workLimit = time.Hour

type callerKey struct{}

func (h handlers) caller(r *http.Request) auth.Caller {
	c, _ := r.Context().Value(callerKey{}).(auth.Caller)
	return c
}

// principal is whom a request acts as.
func (h handlers) principal(r *http.Request) account.Principal { return h.caller(r).Principal }

func (h handlers) guard(role account.Role, next reply.Handler) reply.Handler {
	return func(w http.ResponseWriter, r *http.Request) (err error) {
		c := auth.Caller{Principal: h.Principal}
		if c.Kind == "" {
			if c, err = h.Auth.Authenticate(r); err != nil {
				return err
			}
		}
		if err := h.allow(c.Principal, role, r.PathValue("domain")); err != nil {
			return err
		}
		if c.Kind != account.Operator {
			// Without these, the shorter limits hold.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(workLimit))
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(workLimit))
		}
		return next(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, c)))
	}
}

// allow answers alike for another App's domain and for one that does not exist.
func (h handlers) allow(p account.Principal, role account.Role, domain string) error {
	bare, somewhere := strings.CutSuffix(string(role), someApp)
	switch {
	case role == anyStaff, p.May(role, ""), somewhere && p.MaySomewhere(account.Role(bare)):
		return nil
	case role == operatorOnly:
		return fault.New(fault.Forbidden, "No role allows this. Use the lotse command on the server.")
	case somewhere:
		return fault.New(fault.Forbidden, "This takes the role %s. Ask an admin for it, or use a token that has it.", bare)
	case domain == "":
		return fault.New(fault.Forbidden, "This takes the role %s in all Apps. Ask an admin for it, or use a token that has it.", role)
	}
	c, err := h.Store.Catalog(p, domain)
	if fault.KindOf(err) == fault.NotFound || err == nil && !p.May(role, c.App.Name) {
		return fault.New(fault.Forbidden, "There is no domain %.70q in an App in which you have the role %s. Check its id, or ask an admin for the role.", domain, role)
	}
	return err
}
