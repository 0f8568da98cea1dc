package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestSignInSettings(t *testing.T) {
	file := write(t, "sign_in:\n  ldap: {url: 'ldaps://DC.example.org', base: 'dc=example', ca_file: ca.pem, active_directory: true}\n"+
		"  oidc: {issuer: 'https://id.example.org/a', client_id: x, scopes: groups}\n")
	s := load(t, values{"config": file, "trusted-proxies": "::1, 10.0.0.0/8", "public-url": "https://Lotse.example.org:443/"}, nil).SignIn
	got := fmt.Sprintln(s.PublicURL, Prefixes(s.Proxies), s.LDAP.Host(), s.LDAP.LoginAttribute, *s.LDAP.NestedGroups, s.OIDC.Scopes, s.LocalOn())
	if want := "https://lotse.example.org [::1/128 10.0.0.0/8] dc.example.org:636 sAMAccountName true [openid groups] true\n"; got != want {
		t.Errorf("got %s", got)
	}
	if s.LDAP.CAFile != filepath.Join(filepath.Dir(file), "ca.pem") {
		t.Errorf("the CA file is at %s", s.LDAP.CAFile)
	}
}

func TestUnsafeSignInSettingsAreRefused(t *testing.T) {
	for text, says := range map[string]string{
		"sign_in: {local: false}":                                                  "nobody could sign in",
		"sign_in: {idle: 5s}":                                                      "1m to 720h",
		"sign_in:\n  roles:\n    - {group: a, role: boss}":                         ":3: sign_in.roles: there is no role",
		"sign_in: {header: {user: Remote-User}}":                                   "proxies",
		"sign_in: {header: {user: Remote-User, proxies: 0.0.0.0/0}}":               "every address",
		"sign_in: {oidc: {issuer: 'http://id.example.org', client_id: x}}":         "unencrypted",
		"sign_in: {ldap: {url: 'ldap://h', base: 'dc=a', user_filter: '(uid=a)'}}": "{login}",
		"sign_in: {ldap: {url: 'ldap://h', base: 'dc=a', bind_dn: 'cn=a'}}":        "bind_password",
		"trusted_proxies: proxy.example.org":                                       "IP address",
		"public_url: https://example.org/help":                                     "base_path",
	} {
		if _, err := Load(sources(values{"config": write(t, text)}, nil)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
