package admin

import (
	"cmp"
	"slices"

	"lotse/store"
	"lotse/store/account"
)

type home struct {
	Domains  []domainRow
	MayApply bool
}

type domainRow struct {
	store.Deployment
	Roles []account.Role
}

func (p *Pages) homePage(v *visit) error {
	all, err := p.Store.Deployments(v.Caller.Principal)
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b store.Deployment) int { return cmp.Compare(a.Name, b.Name) })
	page := home{MayApply: v.Caller.MaySomewhere(account.Author)}
	for _, d := range all {
		roles := slices.DeleteFunc(account.Roles(), func(role account.Role) bool { return !v.Caller.May(role, d.Name) })
		d.Name = cmp.Or(d.NameI18n[v.Language.Code], d.Name)
		page.Domains = append(page.Domains, domainRow{d, roles})
	}
	return v.show("home", page, nil)
}
