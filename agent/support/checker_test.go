package support

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func marina() []Passage {
	return []Passage{
		{Title: "Berth fees", Locale: "en", Text: "| Berth | Fee | Notice |\n|---|---|---|\n| Summer berth | €1,250.50 | 14 days |\n| Winter berth | €480 | 6 weeks |\n\nA contract is valid for two years. Boats up to 4 m do not need insurance."},
		{Title: "Harbour office", Locale: "en", Text: "The office is open Monday to Friday from 8:00 to 16:30. Write to desk@marina.example or call +49 40 555 0199. Ms Okafor handles complaints. The season ends on 31 October."},
		{Title: "Anmeldung", Locale: "de", Text: "Zur Anmeldung bringen Sie mit:\n\n- Ihren Reisepass\n- ein Foto des Bootes\n\nHunde sind auf dem Steg verboten. Der Schlüssel kostet 25 Euro."},
	}
}

// outcome puts a verdict in a few words.
func outcome(sentence string, v Verdict) string {
	var parts []string
	for _, s := range v.Supports {
		parts = append(parts, fmt.Sprint("cites ", s.Passage))
	}
	for _, s := range v.Unsourced {
		parts = append(parts, "flags "+sentence[s.Start:s.End])
	}
	for i, set := range []bool{!v.Claim, v.Declines, v.Beside, v.Contradicted} {
		if set {
			parts = append(parts, []string{"no claim", "declines", "beside", "contradicted"}[i])
		}
	}
	return strings.Join(parts, ", ")
}

func TestAMeasureOfTwoWordsIsNoSubject(t *testing.T) {
	uploads := []Passage{{Locale: "en", Text: "A video must not be larger than 80 megabytes. Price lists are text files of at most 2 megabytes."}}
	c := New(Sources{Question: "What is the maximum file size for videos?", Locale: "en", Passages: uploads})
	if quote := c.BestQuote(0); !strings.HasPrefix(quote, "A video") {
		t.Errorf("the closest sentence is %q", quote)
	}
	if v := c.Check("The maximum file size for videos is 2 megabytes.", []int{0}); len(v.Supports) > 0 {
		t.Errorf("%+v", v)
	}
}

func TestRowsAreToldApartByWordsThatMeanTheSameElsewhere(t *testing.T) {
	times := []Passage{{Locale: "en", Text: "| Severity | First reply |\n|---|---|\n| Critical | 1 hour |\n| Major | 4 hours |\n| Minor | 2 days |"}}
	for figure, want := range map[string]string{"4 hours": "cites 0", "1 hour": "flags 1 hour, contradicted", "2 days": "flags 2 days, contradicted"} {
		sentence := "For a major issue, the first reply is due within " + figure + "."
		c := New(Sources{Question: "How fast must we reply to a major issue?", Locale: "en", Passages: times})
		if got := outcome(sentence, c.Check(sentence, []int{0})); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestAPassagesOwnWordsOnSomethingElseAreBesideTheQuestion(t *testing.T) {
	rules := []Passage{{Locale: "en", Text: "A summer berth is valid for 6 months. A winter berth is valid for 5 months. Whoever cancels a berth gets a refund of 50 percent of the fee."}}
	for _, c := range [][3]string{
		{"How long is a fishing berth valid?", "A winter berth is valid for 5 months.", "beside"},
		{"How long is a winter berth valid?", "A winter berth is valid for 5 months.", "cites 0"},
		{"How many days until the refund of the fee?", "Whoever cancels a berth gets a refund of 50 percent of the fee.", "beside"},
		{"How many weeks is a summer berth valid?", "A summer berth is valid for 6 months.", "cites 0"},
	} {
		if got := outcome(c[1], New(Sources{Question: c[0], Locale: "en", Passages: rules}).Check(c[1], nil)); got != c[2] {
			t.Errorf("%q, %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAWithdrawnSentenceVouchesForNoLaterOne(t *testing.T) {
	rules := []Passage{{Locale: "en", Text: "A summer berth is valid for 6 months. A winter berth is valid for 5 months. A contract is valid for 2 years."}}
	for withdrawn, want := range map[bool]string{false: "cites 0", true: "beside"} {
		c := New(Sources{Question: "How long is a fishing berth valid?", Locale: "en", Passages: rules})
		if v := c.Check("A contract is valid for 2 years.", []int{0}); withdrawn {
			c.Withdraw(v)
		}
		const next = "A winter berth is valid for 5 months."
		if got := outcome(next, c.Check(next, nil)); got != want {
			t.Errorf("withdrawn %v: got %q, want %q", withdrawn, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const winter, hours = "How much is a winter berth?", "When is the office open?"
	for _, c := range []struct {
		question, sentence string
		marked             []int
		want               string
	}{
		{winter, "A winter berth costs **480 euros**.", []int{0}, "cites 0"},
		{winter, "A winter berth costs 480 euros.", nil, "cites 0"},
		{winter, "A winter berth costs 480 euros.", []int{1, -1, 99}, "cites 0"},
		{winter, "2. A winter berth costs four hundred and eighty euros.", []int{0}, "cites 0"},
		{winter, "480 euros.", []int{0}, "cites 0"},
		{winter, "€1,250.50.", []int{0}, "flags €1,250.50, contradicted"},
		{winter, "A winter berth costs 490 euros.", []int{0}, "flags 490 euros, contradicted"},
		{winter, "A winter berth costs 480 dollars.", []int{0}, "flags 480 dollars, contradicted"},
		{winter, "A winter berth costs €1,250.50.", []int{0}, "flags €1,250.50, contradicted"},
		{winter, "A summer berth costs €1,250.50.", []int{0}, "beside"},
		{winter, "Ms Okafor handles complaints.", []int{1}, "beside"},
		{"How much is a trailer berth?", "A trailer berth costs 480 euros.", []int{0}, "flags 480 euros, contradicted"},
		{"Was kostet der Sommer?", "Im Sommer kostet es 1.250,50 €.", []int{0}, "cites 0"},
		{"What notice for a summer berth?", "The notice for a summer berth is two weeks.", []int{0}, "cites 0"},
		{"What notice for a summer berth?", "The notice for a summer berth is 14 weeks.", []int{0}, "flags 14 weeks, contradicted"},
		{"Does a winter berth cost 500 euros?", "Yes, a winter berth costs 500 euros.", []int{0}, "contradicted"},
		{"Does a winter berth cost 500 euros?", "No, it costs 480 euros, not 500.", []int{0}, "cites 0"},
		{"Does my 3 m boat need insurance?", "No, a 3 m boat does not need insurance.", []int{0}, "cites 0"},
		{"Does my 3 m boat need insurance?", "Yes, a 3 m boat needs insurance.", []int{0}, "contradicted"},
		{"Which boats need insurance?", "Boats over 4 m need insurance.", []int{0}, "cites 0"},
		{"Which boats need insurance?", "Boats up to 4 m need insurance.", []int{0}, "contradicted"},
		{hours, "The office is open on weekdays from 8 am to 4:30 pm.", []int{1}, "cites 1"},
		{hours, "The office is closed Monday to Friday.", []int{1}, "contradicted"},
		{"When does the season end?", "La temporada termina el 31 de octubre.", []int{1}, "cites 1"},
		{"When does the season end?", "The season ends on October 30th.", []int{1}, "flags October 30th, contradicted"},
		{"How do I reach the office?", "Call 040 5550199 or write to desk@marina.example.", []int{1}, "cites 1"},
		{"How do I reach the office?", "See https://marina.example/help for the office.", []int{1}, "flags https://marina.example/help"},
		{"Who handles complaints?", "Mr Lindqvist handles complaints.", []int{1}, "flags Lindqvist"},
		{"Wer bearbeitet Beschwerden?", "Beschwerden bearbeitet Frau Okafor im Hafenbüro.", []int{1}, "cites 1"},
		{"Are dogs allowed?", "No, dogs are not allowed.", []int{2}, "cites 2"},
		{"Are dogs allowed?", "Yes, dogs are allowed.", []int{2}, "contradicted"},
		{"Are dogs allowed?", "No.", []int{2}, "cites 2, no claim"},
		{"Are dogs allowed?", "Yes.", []int{2}, "no claim, contradicted"},
		{"Can I sublet my berth?", "No, you cannot sublet.", []int{0}, ""},
		{"What does a key cost?", "Boats up to 4 m do not need insurance.", []int{0}, "beside"},
		{"Can I sublet my berth?", "Yes, you can sublet your berth.", []int{0}, ""},
		{"What do a key and a winter berth cost?", "The key costs 25 euros, and a winter berth costs 480 euros.", nil, "cites 0, cites 2"},
		{winter, "The Harbour Master app shows 7 open requests.", nil, ""},
		{winter, "I hope this helps!", nil, "no claim"},
		{winter, "Would you like to know more?", nil, "no claim"},
		{winter, "Here is what you need:", nil, "no claim"},
		{winter, "I don't know.", nil, "no claim, declines"},
		{winter, "The notes do not mention that.", []int{0}, "no claim, declines"},
		{winter, "Dazu habe ich leider keine Informationen.", nil, "no claim, declines"},
		{winter, "Lo siento, no lo sé.", nil, "no claim, declines"},
	} {
		s := Sources{Question: c.question, Locale: Language(c.question, "en"), Passages: marina(), Other: []string{"Harbour Master", "7 open requests"}}
		if got := outcome(c.sentence, New(s).Check(c.sentence, c.marked)); got != c.want {
			t.Errorf("%q, %q marked %v:\n got %q\nwant %q", c.question, c.sentence, c.marked, got, c.want)
		}
	}
}

func TestSentencesInheritTheirSubject(t *testing.T) {
	for _, c := range []struct {
		sources Sources
		answer  [][2]string
	}{
		{Sources{Question: "Tell me about berths."}, [][2]string{
			{"A winter berth costs 480 euros.", "cites 0"},
			{"Its notice is 14 days.", "flags 14 days, contradicted"},
			{"It has a notice of 6 weeks.", "cites 0"},
		}},
		{Sources{Question: "What do I bring to register?"}, [][2]string{
			{"Bring two things:", "no claim"},
			{"- your passport", "cites 2"},
			{"- a photo of the boat", "cites 2"},
			{"- a tax certificate", ""},
		}},
		{Sources{Question: "Tell me about berths."}, [][2]string{
			{"| Berth | Fee |", "no claim"},
			{"|---|---|", "no claim"},
			{"| Winter berth | €480 |", "cites 0"},
		}},
		{Sources{Question: "And the notice?", Earlier: []string{"How much is a winter berth?"}}, [][2]string{
			{"14 days.", "flags 14 days, contradicted"},
			{"Six weeks.", "cites 0"},
		}},
		{Sources{Question: "What is the notice?", Earlier: []string{"How much is a winter berth?"}}, [][2]string{
			{"14 days.", "flags 14 days, contradicted"},
		}},
		{Sources{Question: "Who handles this complaint?", Earlier: []string{"I want to book a summer berth for my boat."}}, [][2]string{
			{"Complaints are handled by Ms Okafor.", "cites 1"},
		}},
	} {
		c.sources.Passages = marina()
		checker := New(c.sources)
		for _, s := range c.answer {
			if got := outcome(s[0], checker.Check(s[0], nil)); got != s[1] {
				t.Errorf("%q, %q: got %q, want %q", c.sources.Question, s[0], got, s[1])
			}
		}
	}
}

func TestSureSigns(t *testing.T) {
	for _, c := range []struct{ passage, question, sentence, want string }{
		{"A fence permit costs 45 euros.", "What does a demolition permit cost?", "A demolition permit costs 45 euros.", "flags 45 euros, contradicted"},
		{"Rates are imported overnight and cannot be changed; if they look wrong, call us.", "Can I change the rates?", "Rates are imported overnight and can be changed.", "contradicted"},
		{"Every order needs a receipt and is released by someone other than its author.", "Does an order need a receipt?", "An order does not need a receipt.", "contradicted"},
		{"Parking costs 4 euros a day.", "What does a towel cost?", "It comes to 4 euros.", ""},
		{"Der Schlüssel kommt per Post.", "Wie kommt der Schlüssel?", "Der Schlüssel kommt mit Velox.", ""},
		{"Parking costs 4 euros a day.", "Is there a sauna at the parking?", "Yes, there is a sauna at the parking.", ""},
		{"The deposit is 150 pounds per boat.", "How much is the deposit?", "There is a £150 deposit on each boat.", "cites 0"},
		{"Los socios tienen un descuento del 50 %.", "¿Qué descuento tienen los socios?", "Los socios pagan la mitad.", "cites 0"},
		{"El barco se revisa una vez al año.", "¿Cuándo se revisa el barco?", "El barco se revisa cada 12 meses.", "cites 0"},
	} {
		s := Sources{Question: c.question, Locale: Language(c.question, "en"), Passages: []Passage{{Text: c.passage}}}
		if got := outcome(c.sentence, New(s).Check(c.sentence, []int{0})); got != c.want {
			t.Errorf("%q from %q:\n got %q\nwant %q", c.sentence, c.passage, got, c.want)
		}
	}
}

func TestOtherLanguagesMatchByEqualWords(t *testing.T) {
	s := Sources{Question: "Combien coûte le badge ?", Locale: "fr", Passages: []Passage{{Locale: "fr", Text: "Le badge coûte 12 euros. Il est remis à l'accueil."}}}
	for sentence, want := range map[string]string{"Le badge coûte 12 euros.": "cites 0", "Le badge coûte 15 euros.": "flags 15 euros, contradicted", "Il faut apporter une photographie récente.": ""} {
		if got := outcome(sentence, New(s).Check(sentence, []int{0})); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestQuestion(t *testing.T) {
	c := New(Sources{Question: "How much is a winter berth for a Catamaran?", Passages: marina()})
	if got := c.Uncovered(); !slices.Equal(got, []string{"Catamaran"}) {
		t.Errorf("Uncovered = %q", got)
	}
	if c.Bearing(0) < 0.6 || c.Bearing(1) > 0.1 || c.Bearing(3) != 0 {
		t.Errorf("Bearing = %v, %v, %v", c.Bearing(0), c.Bearing(1), c.Bearing(3))
	}
	if got, want := c.BestQuote(0), "| Berth | Fee | Notice |\n|---|---|---|\n| Winter berth | €480 | 6 weeks |"; got != want {
		t.Errorf("BestQuote = %q, want %q", got, want)
	}
	v := c.Check("A winter berth costs 480 euros.", nil)
	if want := []string{"| Berth | Fee | Notice |", "| Winter berth | €480 | 6 weeks |"}; len(v.Supports) != 1 || !slices.Equal(v.Supports[0].Quotes, want) {
		t.Errorf("Supports = %v, want the quotes %q", v.Supports, want)
	}
	for partial, want := range map[string]int{"It costs 480 euros and": -1, "It costs 99 euros and": 9, "Ask Mr Lindqvist about": 7, "1. Open the": -1} {
		if got := c.FirstUnsourced(partial); got != want {
			t.Errorf("FirstUnsourced(%q) = %d, want %d", partial, got, want)
		}
	}
}

func sixtyPassages(b *testing.B) Sources {
	_, all := readParaphrases(b, "tuning.jsonl", "passages.json")
	passages := marina()
	for _, id := range slices.Sorted(maps.Keys(all))[:57] {
		passages = append(passages, all[id])
	}
	return Sources{Question: "How much is a winter berth?", Passages: passages}
}

func BenchmarkNew(b *testing.B) {
	s := sixtyPassages(b)
	New(s)
	for b.Loop() {
		New(s)
	}
}

func BenchmarkCheck(b *testing.B) {
	c := New(sixtyPassages(b))
	for b.Loop() {
		c.Check("A winter berth costs 480 euros and needs six weeks' notice.", nil)
	}
}
