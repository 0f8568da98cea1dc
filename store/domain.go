package store

import (
	"fmt"
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// Deployment is a domain with its App.
type Deployment struct {
	catalog.Domain
	catalog.App
}

// Deployments lists the domains by id. Staff see those of their Apps, and users no drafts.
func (s *Store) Deployments(p account.Principal) (all []Deployment, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return bucket(tx, bucketDomains).ForEach(func(id, _ []byte) error {
			stored, err := getSettings(tx, string(id))
			if err == nil && maySee(p, stored.App, &stored.Domain) {
				all = append(all, Deployment{stored.Domain, stored.App})
			}
			return err
		})
	})
	return all, err
}

// Domains is Deployments without the Apps.
func (s *Store) Domains(p account.Principal) (domains []catalog.Domain, err error) {
	all, err := s.Deployments(p)
	for _, d := range all {
		domains = append(domains, d.Domain)
	}
	return domains, err
}

func getSettings(tx *bolt.Tx, domain string) (stored settings, err error) {
	record, err := getEntity(tx, domain, catalog.KindDomain+"/"+domain)
	if err == nil {
		err = decode(record.Data, &stored)
	}
	return stored, err
}

func maySee(p account.Principal, app catalog.App, d *catalog.Domain) bool {
	return p.WorksOn(app.Name) || p.Kind != account.Staff && !d.Draft
}

// mayApply takes an author of the App that c names, and of the one that has the domain now.
// What would open the domain's conversations takes its admin, who could be a reviewer anyway.
func mayApply(tx *bolt.Tx, actor account.Principal, c *catalog.Catalog) error {
	if !actor.May(account.Author, c.App.Name) {
		return fault.New(fault.Forbidden, "Only an operator, or an author of the App %.70q, may apply its content. Check `app`, or ask an admin for the role.", c.App.Name)
	}
	if bucket(tx, bucketDomains).Get([]byte(c.Domain.ID)) == nil {
		return nil
	}
	stored, err := getSettings(tx, c.Domain.ID)
	switch {
	case err != nil, actor.May(account.Admin, stored.App.Name):
		return err
	case !actor.May(account.Author, stored.App.Name):
		return fault.New(fault.Forbidden, "The domain %q belongs to another App. Choose another id, or ask an admin to move it.", c.Domain.ID)
	case c.App.Name != stored.App.Name:
		return fault.New(fault.Forbidden, "Moving the domain %q gives its conversations to another App's reviewers. Ask an admin of %.70q to apply that.", c.Domain.ID, stored.App.Name)
	case fmt.Sprintf("%q", c.Domain.Users.Signed) != fmt.Sprintf("%q", stored.Domain.Users.Signed): // An empty list equals none.
		return fault.New(fault.Forbidden, "Whoever chooses users.signed can pose as any user of the domain %q. Ask an admin of %.70q to apply that change.", c.Domain.ID, stored.App.Name)
	}
	return nil
}

// Catalog returns a domain's whole content, drafts and all: take Catalog.For of it
// before telling a user anything. It is shared between callers, and read-only.
func (s *Store) Catalog(p account.Principal, domain string) (*catalog.Catalog, error) {
	c, err := s.cachedCatalog(domain)
	if err != nil {
		return nil, err
	}
	if c == nil || !maySee(p, c.App, &c.Domain) {
		return nil, s.unknownDomain(p, domain)
	}
	return c, nil
}

// cachedCatalog loads under the lock that Apply takes after its commit, so a
// catalog that was read before the commit cannot stay in the cache.
func (s *Store) cachedCatalog(domain string) (*catalog.Catalog, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.catalogs[domain]
	if c != nil {
		return c, nil
	}
	err := s.view(func(tx *bolt.Tx) error {
		var toc contents
		found, err := get(bucket(tx, bucketDomains), []byte(domain), &toc)
		if found && err == nil {
			c, err = decodeCatalog(tx, domain, toc)
		}
		return err
	})
	if c != nil {
		s.catalogs[domain] = c
	}
	return c, err
}

func (s *Store) forgetCatalog(domain string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.catalogs, domain)
}

func (s *Store) unknownDomain(p account.Principal, domain string) error {
	if p.Kind != account.Operator && p.Kind != account.Staff {
		return noDomain(domain)
	}
	domains, err := s.Domains(p)
	if err != nil {
		return err
	}
	if len(domains) == 0 {
		return fault.New(fault.NotFound, "There is no domain %.70q, nor any other. Add one with: lotse apply FOLDER", domain)
	}
	ids := make([]string, len(domains))
	for i, d := range domains {
		ids[i] = d.ID
	}
	return fault.New(fault.NotFound, "There is no domain %.70q. The domains are: %s.", domain, strings.Join(ids, ", "))
}

func noDomain(domain string) error {
	return fault.New(fault.NotFound, "There is no domain %.70q. Check the domain in the script tag, and that its content folder was applied.", domain)
}
