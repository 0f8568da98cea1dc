package auth

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-ldap/ldap/v3"

	"lotse/installer/config"
	"lotse/store/account"
)

const (
	// directoryLimit bounds a whole sign-in.
	directoryLimit = 20 * time.Second
	maxNesting     = 10
)

// directory signs people in over LDAP, on a new connection each time.
type directory struct {
	*config.LDAP
	tls       *tls.Config
	groupBase *ldap.DN
	roles     []config.GroupRole
	unseal    func(name, host string) (string, error)
}

func newDirectory(rules config.SignInRules, unseal func(name, host string) (string, error)) (d *directory, err error) {
	d = &directory{LDAP: rules.LDAP, roles: rules.Roles, unseal: unseal}
	for _, base := range []string{d.Base, d.GroupBase} {
		if d.groupBase, err = ldap.ParseDN(base); err != nil {
			return nil, fmt.Errorf("sign_in.ldap: %q is not a DN (%w); give one such as ou=people,dc=example,dc=org", base, err)
		}
	}
	for _, filter := range []string{d.UserFilter, d.GroupFilter} {
		if _, err := ldap.CompileFilter(fill(filter, "x", "x")); err != nil {
			return nil, fmt.Errorf("sign_in.ldap: %q is not a filter (%w); check its brackets", filter, err)
		}
	}
	d.tls, err = d.TLS()
	return d, err
}

func fill(filter, login, dn string) string {
	return strings.NewReplacer("{login}", ldap.EscapeFilter(login), "{dn}", ldap.EscapeFilter(dn)).Replace(filter)
}

// signIn asks mayTry, with the entry's own name, before it checks the password.
func (d *directory) signIn(ctx context.Context, login, password string, mayTry func(subject string) bool) (Identity, error) {
	// To a directory, a bind with no password is an anonymous one, and succeeds.
	if password == "" || !usableSubject(login) {
		return Identity{}, WrongPassword
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), directoryLimit)
	defer cancel()
	who, err := d.converse(ctx, login, password, mayTry)
	if _, known := errors.AsType[Problem](err); err != nil && !known {
		err = causedBy{Unreachable, fmt.Errorf("%s: %w", d.URL, err)}
	}
	return who, err
}

func (d *directory) converse(ctx context.Context, login, password string, mayTry func(string) bool) (Identity, error) {
	raw, err := d.Dial(ctx)
	if err != nil {
		return Identity{}, err
	}
	context.AfterFunc(ctx, func() { _ = raw.Close() })
	wire, encrypted := raw, strings.HasPrefix(d.URL, "ldaps:")
	if encrypted {
		secured := tls.Client(raw, d.tls)
		if err := secured.HandshakeContext(ctx); err != nil {
			return Identity{}, fmt.Errorf("%w; if a private authority made the certificate, name it in ca_file", err)
		}
		wire = secured
	}
	conn := ldap.NewConn(wire, encrypted)
	conn.Start()
	conn.SetTimeout(directoryLimit)
	defer conn.Close()
	if !encrypted && !d.Plaintext {
		if err := conn.StartTLS(d.tls); err != nil {
			return Identity{}, fmt.Errorf("StartTLS: %w; check ca_file, or use ldaps://", err)
		}
	}
	if err := d.bindService(conn); err != nil {
		return Identity{}, err
	}
	person, err := d.find(conn, login)
	if err != nil {
		return Identity{}, err
	}
	// Of several names the first in order counts, so that one entry is one person.
	names := person.GetEqualFoldAttributeValues(d.LoginAttribute)
	if len(names) > 0 && !mayTry(fold(slices.Min(names))) {
		return Identity{}, Throttled
	}
	if err := conn.Bind(person.DN, password); err != nil {
		if ldap.IsErrorAnyOf(err, ldap.LDAPResultInvalidCredentials, ldap.LDAPResultInappropriateAuthentication,
			ldap.LDAPResultConstraintViolation, ldap.LDAPResultUnwillingToPerform) {
			return Identity{}, WrongPassword
		}
		return Identity{}, causedBy{BadAnswer, fmt.Errorf("%s: checking a password: %w", d.URL, err)}
	}
	if len(names) == 0 || !usableSubject(fold(slices.Min(names))) {
		return Identity{}, fmt.Errorf("the person's entry shows no %s; check login_attribute", d.LoginAttribute)
	}
	who := Identity{
		Method: account.LDAP, Subject: fold(slices.Min(names)),
		Name: cmp.Or(person.GetEqualFoldAttributeValue("displayName"), person.GetEqualFoldAttributeValue("cn")),
	}
	if err := d.bindService(conn); err != nil {
		return Identity{}, err
	}
	groups, err := d.groups(conn, person, slices.Min(names))
	who.Groups = d.groupNames(groups)
	return who, err
}

// bindService leaves the connection as it is where there is no service account.
func (d *directory) bindService(conn *ldap.Conn) error {
	if d.BindDN == "" {
		return nil
	}
	password, err := d.unseal(d.BindPassword, d.Host())
	if err == nil {
		err = conn.Bind(d.BindDN, password)
	}
	if err != nil {
		return fmt.Errorf("binding as bind_dn: %w", err)
	}
	return nil
}

func (d *directory) find(conn *ldap.Conn, login string) (*ldap.Entry, error) {
	if _, name, found := strings.Cut(login, `\`); found && d.ActiveDirectory {
		login = name
	}
	found, err := conn.Search(&ldap.SearchRequest{
		BaseDN: d.Base, Scope: ldap.ScopeWholeSubtree, SizeLimit: 2, Filter: fill(d.UserFilter, login, ""),
		Attributes: []string{d.LoginAttribute, "displayName", "cn", "memberOf"},
	})
	switch {
	case ldap.IsErrorWithCode(err, ldap.LDAPResultSizeLimitExceeded), err == nil && len(found.Entries) > 1:
		return nil, causedBy{BadAnswer, errors.New("a name fits several entries of the directory; narrow base or user_filter")}
	case err != nil:
		return nil, fmt.Errorf("searching below base: %w", err)
	case len(found.Entries) == 0:
		return nil, WrongPassword
	}
	return found.Entries[0], nil
}

// groups returns the DNs in memberOf and those that a search finds, and then, level by level, their groups.
func (d *directory) groups(conn *ldap.Conn, person *ldap.Entry, login string) (all []string, err error) {
	seen := map[string]bool{}
	level, filter := person.GetEqualFoldAttributeValues("memberOf"), fill(d.GroupFilter, login, person.DN)
	for range maxNesting {
		found, err := conn.SearchWithPaging(&ldap.SearchRequest{
			BaseDN: d.GroupBase, Scope: ldap.ScopeWholeSubtree, Filter: filter, Attributes: []string{"1.1"},
		}, 500)
		if err != nil {
			return nil, fmt.Errorf("searching below group_base: %w", err)
		}
		for _, entry := range found.Entries {
			level = append(level, entry.DN)
		}
		var next strings.Builder
		for _, dn := range level {
			if key := strings.ToLower(dn); !seen[key] {
				seen[key], all = true, append(all, dn)
				next.WriteString(fill(d.GroupFilter, login, dn))
			}
		}
		if next.Len() == 0 || !*d.NestedGroups {
			break
		}
		level, filter = nil, "(|"+next.String()+")"
	}
	return all, nil
}

// groupNames gives a short name only to a group below group_base, since anybody who can make
// a group elsewhere could choose its name. A group that has a role also gets that rule's spelling.
func (d *directory) groupNames(dns []string) (names []string) {
	for _, text := range dns {
		dn, err := ldap.ParseDN(text)
		if err != nil || len(dn.RDNs) == 0 {
			continue
		}
		name := text
		if d.groupBase.AncestorOfFold(dn) && !strings.Contains(dn.RDNs[0].Attributes[0].Value, "=") {
			name = dn.RDNs[0].Attributes[0].Value
		}
		names = append(names, name)
		for _, rule := range d.roles {
			if ruled, err := ldap.ParseDN(rule.Group); strings.EqualFold(rule.Group, name) || err == nil && ruled.EqualFold(dn) {
				names = append(names, rule.Group)
			}
		}
	}
	return sorted(names)
}
