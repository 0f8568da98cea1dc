package support

import (
	"strings"
	"testing"
)

func TestSentenceEnd(t *testing.T) {
	// ‖ stands where the first sentence ends.
	for _, c := range []string{
		"It is free.‖ Apply online.",
		"It is free.",
		"It is free. ",
		"It is **free.**‖ Apply online.",
		"It is free.‖ [k1]",
		"It is 3.5 m high.‖ Then",
		"It is 2 m.‖ Then",
		"It costs 150.‖ Then we",
		"Bringen Sie z. B. Ihren Pass mit.‖ Danach",
		"Sie gilt ab 1. Januar 2027.‖ Danach",
		"Sie gilt ab 1. Jan",
		"1. Open the list.‖ Then",
		"Ask Dr. Rao, e.g. Monday.‖ Then",
		"See https://a.example/x.html?q=1 now!‖ Then",
		"You need:\n‖- a photo",
		"\n\n| Max. Size | 3 |\n‖| a",
		"¿Cuánto cuesta?‖ Nada",
	} {
		if got, want := SentenceEnd(strings.Replace(c, "‖", "", 1)), strings.Index(c, "‖"); got != want {
			t.Errorf("SentenceEnd(%q) = %d, want %d", c, got, want)
		}
	}
}
