package mask

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAddressesAreMaskedToTheirEnd(t *testing.T) {
	m := New(Rules{Except: []string{"Rathausplatz 1, 01067 Dresden"}})
	for text, want := range map[string]string{
		"Ulmenweg 3, 2. OG links, 73525 Schwäbisch Gmünd, Deutschland.": "ADDRESS, POSTCODE TOWN, TOWN.",
		"Calle Toledo 8, 28901 Getafe (Madrid), España":                 "ADDRESS, POSTCODE TOWN (TOWN), TOWN",
		"Av. Pellegrini 250, Rosario 2000, Santa Fe":                    "ADDRESS, TOWN POSTCODE, TOWN",
		"Lope de Vega 43, Ovalle, Región de Coquimbo":                   "ADDRESS, TOWN, TOWN",
		"Calzada Juárez 120 4, Xalapa, VER 91000":                       "ADDRESS, TOWN, TOWN POSTCODE",
		"Av. Carrera 19 Bis # 104-37, Bogotá":                           "ADDRESS, TOWN",
		"Es en Carretera N-340, km 12,5 a las tres":                     "Es en ADDRESS a las tres",
		"40 Elm Street, 3rd Floor, Dayton, OH":                          "ADDRESS, TOWN, TOWN",
		"90 Rideau Street, Ottawa, ON K1N 5X8, Canada":                  "ADDRESS, TOWN, TOWN POSTCODE, TOWN",
		"12 Main St., Salem, Oregon":                                    "ADDRESS., TOWN, TOWN",
		"Flat 2, Otter Isle":                                            "ADDRESS",
		"Apartment 4, Heron Point":                                      "ADDRESS",
		"Meet me at 8 Heron Point or 17 Tanners Wynd":                   "Meet me at ADDRESS or ADDRESS",
		"RR 2 Box 152, Hays, KS 67601":                                  "ADDRESS, TOWN, TOWN POSTCODE",
		"USS Example, FPO AE 09501":                                     "TOWN, TOWN POSTCODE",

		"Ulmenweg 3, 01067 Dresden, Anna Berg":       "ADDRESS, POSTCODE TOWN, Anna Berg",
		"Ulmenweg 3, Pirna, Sachsen, 03501 556677":   "ADDRESS, TOWN, TOWN, PHONE",
		"40 Elm Street, Georgia Smith":               "ADDRESS, Georgia Smith",
		"Calle Toledo 8 612 345 678":                 "ADDRESS PHONE",
		"Lleva a Calle Toledo 8 20 cajas":            "Lleva a ADDRESS 20 cajas",
		"Calle Toledo 8\nSin ascensor":               "ADDRESS\nSin ascensor",
		"Rathausplatz 1, 01067 Dresden, Deutschland": "",
		"Jornada 12, Getafe, Madrid":                 "",
		"See 5 Privacy ACT 1988":                     "",
		"5 Most Common Errors":                       "",
		"Cliente Nuevo 43, Ana Ruiz, Córdoba":        "",
		"Copa Mundial 1978, Rosario, Santa Fe":       "",
		"Apollo 11, Houston, Texas":                  "",
		"We have 8 Access Points, 2 Tennis Courts":   "",
	} {
		if want == "" {
			want = text
		}
		if got := shape(m.Text(nil, text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPartsOfAddressesInAnyOrderGiveSoundSpans(t *testing.T) {
	pieces := strings.Split("Calle Sol|Elm St.|Ruta 9|Los Tilos| |, |\n| (|)| in |7| 12|, km 3| # 4-8| Bis|Flat |s/n|, 01067|, Salta|, Región de Ñuble|, VER|FPO AE 09501", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := fold(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 3, 30).Draw(t, "pieces"), "")).text
		done := 0
		for _, s := range findAddresses(text) {
			if s.start < done || s.end <= s.start || s.end > len(text) {
				t.Fatalf("%q has the span %v", text, s)
			}
			done = s.end
		}
	})
}
