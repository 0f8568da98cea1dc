package mask

import "testing"

func TestAPhoneNumberAfterAnAddressStaysWhole(t *testing.T) {
	for text, want := range map[string]string{
		"Musterweg 3, 80331 München, Tel 089 123456":        "ADDRESS, POSTCODE TOWN, Tel PHONE",
		"Musterweg 3, 80331 München, Festnetz 089 / 654321": "ADDRESS, POSTCODE TOWN, Festnetz PHONE",
		"Musterweg 3, 80331 München, Anna 0171 2345678":     "ADDRESS, POSTCODE TOWN, Anna PHONE",
		"Musterweg 3, 03591 488010":                         "ADDRESS, PHONE",
		"Calle Mayor 5, 28013 Madrid, Móvil 612 345 678":    "ADDRESS, POSTCODE TOWN, Móvil PHONE",
		"Calle Mayor 5, 28013 Madrid, Tel 91 123 45 67":     "ADDRESS, POSTCODE TOWN, Tel PHONE",
		"12 High Street, 07911 123456":                      "ADDRESS, PHONE",
		"Lindenweg 7 01067 Dresden 0351 4880100":            "ADDRESS POSTCODE TOWN PHONE",
		"Kontakt: Lindenweg 7, 01067 0351 4880100":          "Kontakt: ADDRESS, POSTCODE PHONE",
		"Calle Mayor 5 612 345 678":                         "ADDRESS PHONE",
	} {
		if got := shape(New(Rules{}).Text(nil, text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
