package admin

import (
	"errors"

	"lotse/ui/auth"
)

const errMismatch formProblem = "form.mismatch"

// newPassword returns a password that was typed twice.
func (v *visit) newPassword() (string, error) {
	if v.field("password") != v.field("again") {
		return "", errMismatch
	}
	return v.field("password"), nil
}

// setupPage does not use the link up, since mail scanners and previews open links too.
func (p *Pages) setupPage(v *visit) error {
	if err := p.Auth.CheckSetup(v.r, v.query("key")); err != nil {
		return err
	}
	return v.show("setup", "", nil)
}

func (p *Pages) submitSetup(v *visit) error {
	password, err := v.newPassword()
	if err == nil {
		err = p.Auth.Setup(v.w, v.r, v.query("key"), v.field("login"), password)
	}
	switch {
	case errors.Is(err, auth.StaleLink):
		return err
	case err != nil:
		return v.show("setup", v.field("login"), err)
	}
	return v.redirect("/admin/")
}

func (p *Pages) passwordPage(v *visit) error { return p.showPassword(v, nil) }

func (p *Pages) showPassword(v *visit, problem error) error {
	m, err := p.Auth.CheckLink(v.r, v.query("key"))
	if err != nil {
		return err
	}
	return v.show("password", m.Login, problem)
}

func (p *Pages) submitPassword(v *visit) error {
	password, err := v.newPassword()
	if err == nil {
		err = p.Auth.UseLink(v.w, v.r, v.query("key"), password)
	}
	switch {
	case errors.Is(err, auth.StaleLink):
		return err
	case err != nil:
		return p.showPassword(v, err)
	}
	return v.redirect("/admin/")
}
