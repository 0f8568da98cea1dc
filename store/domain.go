package store

import (
	"strings"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// Domains lists the domains by id. Only an operator sees the drafts.
func (s *Store) Domains(p account.Principal) (domains []catalog.Domain, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		return bucket(tx, bucketDomains).ForEach(func(id, _ []byte) error {
			record, err := getEntity(tx, string(id), catalog.KindDomain+"/"+string(id))
			if err != nil {
				return err
			}
			var stored settings
			if err := decode(record.Data, &stored); err != nil {
				return err
			}
			if maySee(p, &stored.Domain) {
				domains = append(domains, stored.Domain)
			}
			return nil
		})
	})
	return domains, err
}

func maySee(p account.Principal, d *catalog.Domain) bool {
	return !d.Draft || p.Kind == account.Operator
}

// Catalog returns a domain's whole content, drafts and all: take Catalog.For of it
// before telling a user anything. It is shared between callers, and read-only.
func (s *Store) Catalog(p account.Principal, domain string) (*catalog.Catalog, error) {
	c, err := s.cachedCatalog(domain)
	if err != nil {
		return nil, err
	}
	if c == nil || !maySee(p, &c.Domain) {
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
	if p.Kind != account.Operator {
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
