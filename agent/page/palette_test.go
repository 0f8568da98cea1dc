package page

import (
	"math"
	"testing"

	"lotse/store/catalog"
)

func color(t *testing.T, text string) rgb {
	t.Helper()
	c, ok := catalog.ParseColor(text)
	if !ok {
		t.Fatalf("%q is no colour", text)
	}
	return c
}

func TestContrastIsThatOfWCAG(t *testing.T) {
	for text, want := range map[string]float64{"#000": 21, "#767676": 4.54, "#F00": 4, "#0000ff": 8.59} {
		if got := contrast(color(t, text), color(t, "#fff")); math.Abs(got-want) > 0.01 {
			t.Errorf("%s on white has %.2f, want %.2f", text, got, want)
		}
	}
}

func TestEveryColourGivesReadableText(t *testing.T) {
	for i := range 16 * 16 * 16 {
		written := rgb{uint8(i>>8) * 17, uint8(i>>4&15) * 17, uint8(i&15) * 17}.String()
		p := PaletteOf(&catalog.Domain{Color: written})
		if p.Accent != written {
			t.Fatalf("%s became %s", written, p.Accent)
		}
		for _, pair := range [][2]string{
			{p.OnAccent, p.Accent},
			{p.Link, p.Tint}, {p.Link, "#fff"}, {p.Link, "#f4f5f7"}, {"#5b6473", p.Tint},
			{p.DarkLink, p.DarkTint}, {p.DarkLink, "#17191f"}, {p.DarkLink, "#21242c"}, {"#9fa7b5", p.DarkTint},
		} {
			if got := contrast(color(t, pair[0]), color(t, pair[1])); got < 4.5 {
				t.Fatalf("with %s, %s on %s has a contrast of %.2f", written, pair[0], pair[1], got)
			}
		}
	}
}
