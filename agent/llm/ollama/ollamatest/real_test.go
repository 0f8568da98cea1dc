package ollamatest

import "testing"

// verdict notes how a test would have ended.
type verdict struct {
	testing.TB
	outcome string
}

func (v *verdict) Fatalf(string, ...any) { v.outcome = "failed" }
func (v *verdict) Skipf(string, ...any)  { v.outcome = "skipped" }

func TestAMissingServerFailsWhereOneIsRequired(t *testing.T) {
	for _, c := range []struct{ url, required, want string }{
		{"", "", "skipped"},
		{"", "1", "failed"},
		{"http://ollama.invalid", "1", ""},
	} {
		t.Setenv("LOTSE_TEST_OLLAMA", c.url)
		t.Setenv("LOTSE_TEST_REQUIRE_MODEL", c.required)
		v := &verdict{TB: t}
		if url := Real(v); url != c.url || v.outcome != c.want {
			t.Errorf("%+v: got %q, and the test %q", c, url, v.outcome)
		}
	}
}
