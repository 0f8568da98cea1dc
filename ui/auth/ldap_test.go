package auth

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-ldap/ldap/v3"

	"lotse/store/account"
)

// slapdConfig takes a DN without a password for anonymous, as Active Directory does, and has its names for a login.
const slapdConfig = `
include {schema}/core.schema
include {schema}/cosine.schema
include {schema}/nis.schema
include {schema}/inetorgperson.schema
attributetype (1.2.840.113556.1.4.221 NAME 'sAMAccountName' SUP name)
attributetype (1.2.840.113556.1.4.656 NAME 'userPrincipalName' SUP name)
objectclass (1.2.840.113556.1.5.9 NAME 'user' AUXILIARY MAY (sAMAccountName $ userPrincipalName))
{modules}
TLSCertificateFile "{cert}"
TLSCertificateKeyFile "{key}"
allow bind_anon_dn
database mdb
suffix dc=example
rootdn cn=root,dc=example
rootpw root-password
directory "{dir}"
dbnosync
overlay memberof
access to attrs=userPassword by * auth
access to * by * read
`

type openLDAP struct{ plain, secure, ca string }

func freeAddress(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func startOpenLDAP(t *testing.T) openLDAP {
	program, err := exec.LookPath(cmp.Or(os.Getenv("LOTSE_TEST_SLAPD"), "slapd"))
	if err != nil {
		lacks(t, "OpenLDAP's slapd")
	}
	dir, root := t.TempDir(), filepath.Join(filepath.Dir(program), "..", "..")
	find := func(patterns ...string) string {
		for _, pattern := range patterns {
			if found, _ := filepath.Glob(filepath.Join(root, pattern)); found != nil {
				return filepath.Dir(found[0])
			}
		}
		return ""
	}
	var modules string
	for _, name := range []string{"back_mdb.la", "memberof.la"} {
		if at := find("usr/lib*/*ldap/" + name); at != "" {
			modules += "moduleload " + filepath.Join(at, strings.TrimSuffix(name, ".la")+".so") + "\n"
		}
	}
	cert, key := certificate(t)
	server := openLDAP{"ldap://" + freeAddress(t), "ldaps://" + freeAddress(t), cert}
	schema := find("etc/*ldap/schema/core.schema", "../etc/openldap/schema/core.schema")
	text := strings.NewReplacer("{schema}", schema, "{modules}", modules, "{cert}", cert, "{key}", key, "{dir}", dir).Replace(slapdConfig)
	if err := os.WriteFile(filepath.Join(dir, "slapd.conf"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	slapd := exec.CommandContext(t.Context(), program, "-d", "none", "-f", filepath.Join(dir, "slapd.conf"), "-h", server.plain+" "+server.secure)
	slapd.Env, slapd.Stderr = append(os.Environ(), "LD_LIBRARY_PATH="+find("usr/lib/*-linux-*/libslapi*")), t.Output()
	if err := slapd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = slapd.Wait() // It is killed.
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for {
		if conn, err := ldap.DialURL(server.plain); err == nil {
			defer conn.Close()
			populate(t, conn)
			return server
		}
		select {
		case <-ended:
			t.Fatal("slapd ended")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func populate(t *testing.T, conn *ldap.Conn) {
	if err := conn.Bind("cn=root,dc=example", "root-password"); err != nil {
		t.Fatal(err)
	}
	const anna, person = `cn=Müller\, Anna (HR),ou=people,dc=example`, "objectClass=inetOrgPerson|objectClass=user|sn=x|userPassword=" + goodPassword
	for _, entry := range []string{
		"dc=example|objectClass=domain",
		"ou=people,dc=example|objectClass=organizationalUnit",
		"ou=groups,dc=example|objectClass=organizationalUnit",
		"cn=lotse,dc=example|objectClass=person|sn=x|userPassword=service password",
		anna + "|" + person + "|uid=Anna|sAMAccountName=AMueller|userPrincipalName=anna@example.org",
		"cn=bert,ou=people,dc=example|" + person + "|uid=bert",
		"cn=twin 1,ou=people,dc=example|" + person + "|uid=twin",
		"cn=twin 2,ou=people,dc=example|" + person + "|uid=twin",
		"cn=Writers,ou=groups,dc=example|objectClass=groupOfNames|member=" + anna + "|member=cn=outer,ou=groups,dc=example",
		"cn=outer,ou=groups,dc=example|objectClass=groupOfNames|member=cn=Writers,ou=groups,dc=example",
		"cn=unix,ou=groups,dc=example|objectClass=posixGroup|gidNumber=1|memberUid=Anna",
		// These lie outside group_base, so only memberOf tells of them.
		"cn=board,ou=people,dc=example|objectClass=groupOfNames|member=" + anna,
		"cn=writers,ou=people,dc=example|objectClass=groupOfNames|member=cn=bert,ou=people,dc=example",
	} {
		fields, values := strings.Split(entry, "|"), map[string][]string{}
		for _, field := range fields[1:] {
			name, value, _ := strings.Cut(field, "=")
			values[name] = append(values[name], value)
		}
		request := ldap.NewAddRequest(fields[0], nil)
		for name, list := range values {
			request.Attribute(name, list)
		}
		if err := conn.Add(request); err != nil {
			t.Fatal(fields[0], err)
		}
	}
}

func TestOpenLDAP(t *testing.T) {
	t.Parallel()
	server := startOpenLDAP(t)
	rigFor := func(t *testing.T, settings string, servicePassword string) *rig {
		r := newRig(t, `{ldap: {base: "ou=people,dc=example", group_base: "ou=groups,dc=example", `+settings+`}, roles: [
			{group: writers, role: author, app: A}, {group: unix, role: auditor}, {group: outer, role: admin},
			{group: "CN=board, OU=people, DC=example", role: reviewer}]}`)
		r.seal("ldap", servicePassword)
		return r
	}
	const service = `, bind_dn: "cn=lotse,dc=example", bind_password: ldap`
	ldaps, startTLS := fmt.Sprintf("url: %q, ca_file: %q", server.secure, server.ca), fmt.Sprintf("url: %q, ca_file: %q", server.plain, server.ca)
	const direct = "ldap:anna [author:A auditor reviewer]"
	for name, c := range map[string]struct{ settings, login, want string }{
		"LDAPS":            {ldaps + service, "ANNA ", direct},
		"StartTLS":         {startTLS + service, "ldap:anna", direct},
		"anonymous search": {fmt.Sprintf("url: %q, plaintext: true", server.plain), "anna", direct},
		"nested groups":    {ldaps + ", nested_groups: true", "anna", "ldap:anna [author:A auditor admin reviewer]"},
		"AD by UPN":        {ldaps + service + ", active_directory: true", "anna@example.org", "ldap:amueller [author:A admin reviewer]"},
		"AD with a domain": {ldaps + service + ", active_directory: true", `EXAMPLE\amueller`, "ldap:amueller [author:A admin reviewer]"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigFor(t, c.settings, "service password")
			who, err := r.client("127.0.0.1").signIn(c.login, goodPassword)
			if r.must(err); fmt.Sprint(who.Name, " ", who.Grants) != c.want || who.Member.Name != "Müller, Anna (HR)" {
				t.Errorf("got %+v", who.Member)
			}
		})
	}
	t.Run("refusals", func(t *testing.T) {
		r := rigFor(t, ldaps+service, "service password")
		c := r.client("127.0.0.1")
		for _, try := range [][2]string{{"anna", ""}, {"anna", "wrong"}, {"ann*", goodPassword}, {"anna)(uid=*", goodPassword}, {"", goodPassword}, {"nobody", goodPassword}} {
			r.is(errOf(c.signIn(try[0], try[1])), WrongPassword)
		}
		r.is(errOf(c.signIn("twin", goodPassword)), BadAnswer)
		r.is(errOf(c.signIn("bert", goodPassword)), NoRole)
		if users, _ := r.Users(account.CommandLine()); len(users) > 0 {
			t.Errorf("stored without a role: %v", users)
		}
		r.must(errOf(r.Grant(account.CommandLine(), "ldap:Bert", grantsOf("author"))))
		r.must(errOf(c.signIn("bert", goodPassword)))
		for range 5 {
			_, _ = c.signIn("anna", "wrong")
		}
		r.is(errOf(c.signIn("ldap: anna", goodPassword)), Throttled)

		for _, settings := range []string{fmt.Sprintf("url: %q", server.secure), fmt.Sprintf("url: %q", server.plain), ldaps + service} {
			r := rigFor(t, settings, "the wrong password")
			r.is(errOf(r.client("127.0.0.1").signIn("anna", goodPassword)), Unreachable)
			if log := r.logged.String(); !strings.Contains(log, "ca_file") && !strings.Contains(log, "bind_dn") || strings.Contains(log, goodPassword) {
				t.Errorf("the log says %s", log)
			}
		}
	})
	t.Run("the names of one entry share a throttle", func(t *testing.T) {
		r := rigFor(t, ldaps+service+", active_directory: true", "service password")
		c := r.client("127.0.0.1")
		for range 6 {
			r.must(errOf(c.signIn("anna@example.org", goodPassword)))
		}
		for i := range 5 {
			r.is(errOf(c.signIn(fmt.Sprintf(`D%d\amueller`, i), "wrong")), WrongPassword)
		}
		for _, name := range []string{`OTHER\amueller`, "anna@example.org", "amueller"} {
			r.is(errOf(c.signIn(name, goodPassword)), Throttled)
		}
	})
	t.Run("a user of the panel", func(t *testing.T) {
		r := rigFor(t, ldaps, "unused password")
		c := r.client("127.0.0.1")
		c.do(site, func(w http.ResponseWriter, q *http.Request) { r.must(r.SignOnByPassword(w, q, "Bert", goodPassword)) })
		r.is(errOf(c.who()), SignedOut)
		c.do(site, func(_ http.ResponseWriter, q *http.Request) {
			who, ok := r.SignedOn(q)
			if _, again := r.SignedOn(q); !ok || again || fmt.Sprint(who.Subject, who.Groups) != "bert[cn=writers,ou=people,dc=example]" {
				t.Errorf("got %+v, %v, and again %v", who, ok, again)
			}
		})
	})
}
