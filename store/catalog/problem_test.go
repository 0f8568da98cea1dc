package catalog

import "testing"

func TestSuggestListsEachWordOnce(t *testing.T) {
	if got, want := Suggest("footer", []string{"top", "bar", "top"}), `the nearest is "top" (of bar, top)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
