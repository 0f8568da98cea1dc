package mask

import "slices"

// findAddressesBesidePhones leaves a phone number whole whose first digits would pass for a house
// number or a postcode, as in "80331 München, Handy 0171 2345678". Its tail alone would not be masked.
func findAddressesBesidePhones(text string) []span {
	found := findAddresses(text)
	digitsFollow := func(s span) bool { return digitsOf(after(text, s.end, 4)) != "" }
	if !slices.ContainsFunc(found, digitsFollow) {
		return found
	}
	rest := blank(text, found)
	cut := slices.DeleteFunc(findPhones(text), func(s span) bool { return rest[s.start] != 0 || rest[s.end-1] == 0 })
	if len(cut) == 0 {
		return found
	}
	return findAddresses(blank(text, cut))
}
