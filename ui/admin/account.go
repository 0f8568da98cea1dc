package admin

import (
	"errors"
	"slices"
	"strconv"

	"lotse/store/account"
	"lotse/ui/auth"
)

const errWrongCurrent formProblem = "form.wrong_current"

type accountView struct {
	Local    bool
	Sessions []account.Session
	// Scopes are the roles that a new token may have, and Lives its choice of days.
	Scopes []account.Grant
	Lives  []int
	// Made is a token whose value is shown this once, and Wanted what the form last asked for.
	Made   string
	Wanted auth.TokenRequest
}

// Wants reports whether the form last had that role ticked.
func (a accountView) Wants(g account.Grant) bool { return slices.Contains(a.Wanted.Scope, g) }

func (p *Pages) accountPage(v *visit) error { return p.showAccount(v, accountView{}, nil) }

func (p *Pages) showAccount(v *visit, page accountView, problem error) error {
	domains, err := p.Store.Deployments(v.Caller.Principal)
	if err != nil {
		return err
	}
	apps := []string{""}
	for _, d := range domains {
		apps = append(apps, d.Name)
	}
	for _, g := range v.Caller.Grants {
		apps = append(apps, g.App)
	}
	slices.Sort(apps)
	for _, app := range slices.Compact(apps) {
		for _, role := range account.Roles() {
			if v.Caller.May(role, app) {
				page.Scopes = append(page.Scopes, account.Grant{Role: role, App: app})
			}
		}
	}
	page.Local, page.Lives = v.Caller.Member.Method() == account.Local, []int{7, 30, auth.DefaultTokenDays, 365}
	if page.Wanted.Days == 0 {
		page.Wanted.Days = auth.DefaultTokenDays
	}
	page.Sessions = slices.SortedFunc(slices.Values(v.Caller.Member.Sessions), func(a, b account.Session) int { return b.Created.Compare(a.Created) })
	v.here = p.base + "/admin/account"
	return v.show("account", page, problem)
}

func (p *Pages) changePassword(v *visit) error {
	password, err := v.newPassword()
	if err == nil {
		err = p.Auth.ChangePassword(v.r, v.Caller, v.field("current"), password)
	}
	if errors.Is(err, auth.WrongPassword) {
		err = errWrongCurrent
	}
	if err != nil {
		return p.showAccount(v, accountView{}, err)
	}
	return v.redirect("/admin/account?notice=password")
}

// endSession ends the one that is named, or else all the others.
func (p *Pages) endSession(v *visit) error {
	named := v.field("session")
	if err := p.Auth.EndSessions(v.Caller, func(id string) bool { return id == named || named == "" && id != v.Caller.Session }); err != nil {
		return err
	}
	return v.redirect("/admin/account?notice=session")
}

// createToken answers with the page itself, so that the token is in no address.
func (p *Pages) createToken(v *visit) error {
	wanted := auth.TokenRequest{Name: v.field("name")}
	wanted.Days, _ = strconv.Atoi(v.field("days")) // No number is the default.
	for _, text := range v.r.PostForm["scope"] {
		g, err := account.ParseGrant(text)
		if err != nil {
			return err
		}
		wanted.Scope = append(wanted.Scope, g)
	}
	made, err := p.Auth.CreateToken(v.Caller, wanted)
	if err != nil {
		return p.showAccount(v, accountView{Wanted: wanted}, err)
	}
	if v.Caller, err = p.Auth.Session(v.r); err != nil {
		return err
	}
	return p.showAccount(v, accountView{Made: made.Value}, nil)
}

func (p *Pages) revokeToken(v *visit) error {
	if err := p.Auth.RevokeToken(v.Caller, v.field("token")); err != nil {
		return err
	}
	return v.redirect("/admin/account?notice=token")
}
