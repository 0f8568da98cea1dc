package account

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func TestCommonAllowsWhatBothAllow(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	apps := []string{"", "a", "b"}
	grants := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Grant {
		return Grant{rapid.SampledFrom(Roles()).Draw(t, "role"), rapid.SampledFrom(apps).Draw(t, "app")}
	}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		a, b := Principal{Kind: Staff, Grants: grants.Draw(t, "a")}, Principal{Kind: Staff, Grants: grants.Draw(t, "b")}
		both := Principal{Kind: Staff, Grants: Common(a.Grants, b.Grants)}
		for _, role := range Roles() {
			for _, app := range append(apps, "c") {
				if both.May(role, app) != (a.May(role, app) && b.May(role, app)) {
					t.Fatalf("%v is wrong about %s in %q", both.Grants, role, app)
				}
			}
		}
	})
}

func TestParseGrant(t *testing.T) {
	for text, want := range map[string]Grant{"Admin": {Admin, ""}, "author:  SAP: Finance": {Author, "SAP: Finance"}, "author:": {}, "owner": {}, "": {}, "admin:a\nb": {}} {
		if got, err := ParseGrant(text); (err != nil) != (want == Grant{}) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
