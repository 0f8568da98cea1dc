package errand

import (
	"cmp"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/page"
	"lotse/agent/task"
)

func control(role, label string, d page.Detail) page.Element {
	e := page.Element{Label: label, Role: role, Detail: d}
	if d.Via == "" {
		e.Handle = "e-" + label
	}
	return e
}

// lendingDesk is a small application, by address. A dialog's address is its opener's label.
func lendingDesk() map[string]Page {
	frame := []page.Element{
		control("link", "Readers 2", page.Detail{Path: "/readers", Area: "navigation"}),
		control("link", "Statistics", page.Detail{Path: "/statistics", Area: "navigation"}),
		control("button", "Account", page.Detail{Area: "navigation"}),
		control("menuitem", "Settings", page.Detail{Path: "/account/settings", Via: "Account"}),
		control("menuitem", "Sign out", page.Detail{Via: "Account"}),
	}
	row := func(number, who string) []page.Element {
		text := number + " | " + who
		return []page.Element{
			control("link", number, page.Detail{Path: "/readers/" + number, Row: text}),
			control("button", "Remind in row "+number, page.Detail{Name: "Remind", Row: text, Submits: true, Form: 9}),
		}
	}
	reader := func(who string) []page.Element {
		return []page.Element{
			control("textbox", "Name", page.Detail{Form: 1, Value: who, Required: true}),
			control("textbox", "Email", page.Detail{Form: 1, Kind: "email"}),
			control("checkbox", "Active", page.Detail{Form: 1, Checked: true}),
			control("button", "Save", page.Detail{Form: 1, Submits: true}),
			control("button", "Save and add another", page.Detail{Form: 1, Submits: true}),
			control("button", "Block card", page.Detail{}),
			control("button", "Unsubscribe", page.Detail{Form: 2, Submits: true}),
			control("link", "Delete", page.Detail{Path: "/delete"}),
		}
	}
	pages := map[string]Page{
		"/":           {Title: "Lending desk"},
		"/statistics": {Title: "Statistics"},
		"/readers": {Title: "Readers", Elements: slices.Concat([]page.Element{
			control("link", "New reader", page.Detail{Path: "/readers/new"}),
			control("searchbox", "Search", page.Detail{Form: 1}),
			control("combobox", "Branch", page.Detail{Form: 1, Options: []string{"All branches", "Harbour", "Old town"}}),
		}, row("R-17", "Ada Sample"), row("R-18", "Max Beispiel"))},
		"/readers/R-17": {Title: "R-17 Ada Sample", Elements: reader("Ada Sample")},
		"/readers/R-18": {Title: "R-18 Max Beispiel", Elements: reader("Max Beispiel")},
		"/readers/new": {Title: "New reader", Elements: []page.Element{
			control("textbox", "Name", page.Detail{Form: 1, Required: true}),
			control("textbox", "PIN", page.Detail{Form: 1, Secret: true}),
			control("tab", "Card", page.Detail{Form: 1}),
			control("button", "Create reader", page.Detail{Form: 1, Submits: true}),
			control("combobox", "Tariff", page.Detail{Form: 1, Via: "Card", Required: true, Options: []string{"Adult", "Child"}}),
		}},
		"/delete": {Title: "Are you sure?", Elements: []page.Element{control("button", "Yes, delete", page.Detail{Form: 1, Submits: true})}},
		"/account/settings": {Title: "Settings", Elements: []page.Element{
			control("checkbox", "Notify me of overdue loans", page.Detail{Form: 1, Checked: true}),
			control("button", "Apply", page.Detail{Form: 1, Submits: true}),
		}},
	}
	maps.Copy(pages, stacks())
	for path, p := range pages {
		pages[path] = Page{URL: "https://desk.example.org" + path, Title: p.Title, Elements: slices.Concat(frame, p.Elements)}
	}
	pages["Block card"] = Page{Title: "Readers", Elements: []page.Element{
		control("textbox", "Grounds", page.Detail{Area: "dialog", Kind: "textarea", Required: true}),
		control("button", "Cancel", page.Detail{Area: "dialog"}),
		control("button", "Confirm", page.Detail{Area: "dialog"}),
	}}
	pages["✕ Withdraw"] = Page{Title: "Books", Elements: []page.Element{
		control("button", "Cancel", page.Detail{Area: "dialog"}),
		control("link", "OK", page.Detail{Area: "dialog"}),
	}}
	return pages
}

// stacks is the desk's older part: its forms mark nothing as required, and its labels begin with verbs and icons.
func stacks() map[string]Page {
	row := func(number, title string) []page.Element {
		text := number + " | " + title
		return []page.Element{
			control("checkbox", number, page.Detail{Row: text, Form: 1}),
			control("link", "Show in row "+number, page.Detail{Name: "Show", Row: text, Path: "/books/view/" + number}),
			control("link", "Edit in row "+number, page.Detail{Name: "Edit", Row: text, Path: "/books/" + number}),
		}
	}
	const folded = "More"
	return map[string]Page{
		"/books": {Title: "Books", Elements: slices.Concat([]page.Element{
			control("heading", "Books (2 found)", page.Detail{}),
			control("link", "+ New book", page.Detail{Path: "/books/new"}),
			control("link", "Your loans", page.Detail{Path: "/loans?mine"}),
			control("link", "List loans", page.Detail{Path: "/loans"}),
			control("link", "Your details", page.Detail{Path: "/me"}),
			control("button", "Remove selected", page.Detail{Form: 1, Submits: true, Disabled: true}),
		}, row("1", "Salt and Stone"), row("2", "Night Trains"))},
		"/books/new": {Title: "New book", Elements: []page.Element{
			control("textbox", "Heading", page.Detail{Form: 1}),
			control("textbox", "Publisher", page.Detail{Form: 1}),
			control("combobox", "Type", page.Detail{Form: 1, Options: []string{"Novel", "Atlas"}}),
			control("button", "Submit", page.Detail{Form: 1, Submits: true}),
		}},
		"/books/2": {Title: "2 Night Trains", Elements: []page.Element{
			control("link", "Next book", page.Detail{Path: "/books/3"}),
			control("button", "✕ Withdraw", page.Detail{}),
			control("link", folded, page.Detail{Form: 1}),
			control("textbox", "Note", page.Detail{Form: 1, Kind: "textarea"}),
			control("checkbox", "In stock", page.Detail{Form: 1, Checked: true}),
			control("button", "Submit", page.Detail{Form: 1, Submits: true}),
			control("textbox", "Description", page.Detail{Form: 1, Via: folded, Kind: "textarea", Value: "A journey."}),
			control("radio", "Keep", page.Detail{Form: 1, Via: folded, Checked: true}),
			control("radio", "Archive", page.Detail{Form: 1, Via: folded}),
			control("combobox", "Archive", page.Detail{Form: 1, Via: folded, Options: []string{"Worn", "Lost"}}),
			control("combobox", "Demand", page.Detail{Form: 1, Via: folded, Options: []string{"Low", "Urgent"}}),
		}},
	}
}

// walk plays a request through the desk. Chunks are parted by >, and a question to the user is marked by ?.
func walk(at, request string, help Help) string {
	pages := lendingDesk()
	var done []Step
	var chunks []string
	for range 8 {
		chunk := Next(request, done, pages[at], help)
		var texts []string
		for _, s := range chunk.Steps {
			if texts = append(texts, s.Element.Label); s.Verb != task.Click {
				texts[len(texts)-1] += "=" + s.Value
			}
			done = append(done, Step{s.Verb, page.Element{Label: s.Element.Label, Role: s.Element.Role}, s.Value})
			if next := cmp.Or(s.Element.Detail.Path, s.Element.Label); pages[next].Title != "" {
				at = next
			}
		}
		for _, e := range chunk.Choices {
			texts = append(texts, e.Label+"?")
		}
		if !chunk.Finished {
			chunks = append(chunks, cmp.Or(strings.Join(texts, ", "), "nothing"))
		}
		if !chunk.GoesOn {
			break
		}
	}
	return strings.Join(chunks, " > ")
}

func TestStepsWithNoModel(t *testing.T) {
	for _, c := range [][3]string{
		{"/", "Take me to the statistics, please", "Statistics"},
		{"/", "Zeig mir die Statistik", "Statistics"},
		{"/", "Log me out", "Account, Sign out"},
		{"/", "Turn off my notifications", "Account, Settings > Notify me of overdue loans=no, Apply"},
		{"/", "Add a child reader called Kim Example", "Readers 2 > New reader > Name=Kim Example, PIN=, Card, Tariff=Child, Create reader"},
		{"/", "Create a reader", "Readers 2 > New reader > Name=, PIN=, Card, Tariff=, Create reader"},
		{"/", "Delete the reader R-18", "Readers 2 > R-18 > Delete > Yes, delete"},
		{"/", "Order more coffee", "nothing"},
		{"/readers", "Remind Max Beispiel", "Remind in row R-18"},
		{"/readers", "Open reader 17", "R-17"},
		{"/readers", "Show only the Old town branch", "Branch=Old town"},
		{"/readers", "Search for Lane End", "Search=Lane End"},
		{"/readers", "Change Ada Sample's email to ada@example.org", "R-17 > Email=ada@example.org, Save"},
		{"/readers", "Block Max Beispiel's card because it was stolen", "R-18 > Block card > Grounds=it was stolen, Confirm"},
		{"/readers/R-17", "Deactivate this reader", "Active=no, Save"},
		{"/readers/R-17", "Rename this reader to Ada Lane", "Name=Ada Lane, Save"},
		{"/readers/R-17", "She moved away, stop subscribing her", "Unsubscribe"},
		{"/books", "Show the loans", "List loans"},
		{"/books", "Show my loans", "Your loans"},
		{"/books", "Open my details", "Your details"},
		{"/books", "Remove Night Trains", "2=yes, Remove selected"},
		{"/books", `Add the note "Torn cover" to book 2`, "Edit in row 2 > Note=Torn cover, Submit"},
		{"/books", "Create a book", "+ New book > Heading=, Submit"},
		{"/books/new", "Add a book called Deep Water for the publisher Harbour Press", "Heading=Deep Water, Publisher=Harbour Press, Submit"},
		{"/books/new", `Add an atlas "Coasts"`, "Heading=Coasts, Type=Atlas, Submit"},
		{"/books/2", "Add a book called Deep Water", "nothing"},
		{"/books/2", "Go to the next book", "Next book"},
		{"/books/2", "Withdraw this book", "✕ Withdraw > OK"},
		{"/books/2", "Take this book out of stock", "In stock=no, Submit"},
		{"/books/2", "Archive this book as lost", "More, Archive=yes, Archive=Lost, Submit"},
		{"/books/2", "Make this urgent", "More, Demand=Urgent, Submit"},
		{"/books/2", `Comment "Very popular"`, "Note=Very popular, Submit"},
	} {
		if got := walk(c[0], c[1], Help{}); got != c[2] {
			t.Errorf("%q on %s\n got %s\nwant %s", c[1], c[0], got, c[2])
		}
	}
}

func TestADeedThatNamesOnlyADropdownAsksForItsValue(t *testing.T) {
	ticket := Page{Title: "Ticket 7", URL: "/tickets/7", Elements: []page.Element{
		control("link", "Projects", page.Detail{Path: "/projects"}),
		control("combobox", "Assignees", page.Detail{Options: []string{"ada", "max"}}),
	}}
	for request, value := range map[string]string{"Assign this to me": "", "Reassign this to max": "max"} {
		steps := Next(request, nil, ticket, Help{}).Steps
		if len(steps) != 1 || steps[0].Element.Label != "Assignees" || steps[0].Value != value {
			t.Errorf("%q: %+v", request, steps)
		}
	}
	for _, request := range []string{"Assign the invoice to me", "Assign all tickets to me"} {
		if steps := Next(request, nil, ticket, Help{}).Steps; steps != nil {
			t.Errorf("%q: %+v", request, steps)
		}
	}
}

func TestNothingIsDoneToARecordThatWasNotAskedFor(t *testing.T) {
	eager := Help{Click: func(labels []string) string { return labels[0] }}
	for request, want := range map[string]string{
		"Delete R-18":                          "Readers 2 > R-18 > Delete > Yes, delete",
		"Set the email of R-18 to a@b.org":     "Readers 2 > R-18 > Email=a@b.org, Save",
		"Add an adult reader called Sam Green": "Readers 2 > New reader > Name=Sam Green, PIN=, Card, Tariff=Adult, Create reader",
	} {
		if got := walk("/readers/R-17", request, eager); got != want {
			t.Errorf("%q\n got %s\nwant %s", request, got, want)
		}
	}
	for _, request := range []string{"Delete R-99", "Remind Ada Unknown", `Delete the reader "Nobody Here"`} {
		if got := walk("/readers/R-17", request, eager); strings.Contains(got, "Delete") || strings.Contains(got, "Remind") || strings.Contains(got, "Save") {
			t.Errorf("%q: %s", request, got)
		}
	}
}

func TestRowsAreTickedOnlyWhereJustTheNamedOneIsMeant(t *testing.T) {
	books := lendingDesk()["/books"]
	removes := func(request string) bool {
		return slices.ContainsFunc(Next(request, nil, books, Help{}).Steps, func(s Step) bool { return s.Element.Label == "Remove selected" })
	}
	if !removes("Remove book 2") || removes("Remove the book") || removes("Remove book 7") || removes("Remove Night Buses") {
		t.Error("the row that is ticked is not the one that is named")
	}
	books.Elements[slices.IndexFunc(books.Elements, func(e page.Element) bool { return e.Label == "1" })].Detail.Checked = true
	if removes("Remove book 2") {
		t.Error("a row that the user had ticked would go too")
	}
}

func TestSeveralRecordsAreLeftToTheUser(t *testing.T) {
	if got := walk("/readers", "Remind the reader", Help{}); got != "Remind in row R-17?, Remind in row R-18?" {
		t.Error(got)
	}
}

func TestTheModelPicksAmongWhatIsNearInMeaning(t *testing.T) {
	var offered []string
	help := Help{
		Closeness: func(_ string, labels []string) []float64 {
			closeness := make([]float64, len(labels))
			if at := slices.Index(labels, "Block card"); at >= 0 {
				closeness[at] = 0.6
			}
			return closeness
		},
		Click: func(labels []string) string { offered = labels; return labels[0] },
	}
	if got := walk("/readers/R-17", "Bar her", help); got != "Block card > Grounds=, Confirm" {
		t.Error(got)
	}
	if slices.Contains(offered, "Unsubscribe") || slices.Contains(offered, "Delete") {
		t.Errorf("a deed with no sign that it fits was offered: %q", offered)
	}
}

func TestLocate(t *testing.T) {
	for question, want := range map[string]string{
		"Where can I log out?":                     "Account, Sign out",
		"Where do I look up somebody by name?":     "Search",
		"Where do I find the statistics?":          "Statistics",
		"I can't see where to add a reader":        "New reader",
		"Where is the nearest post office, please": "",
	} {
		var labels []string
		for _, e := range Locate(question, lendingDesk()["/readers"]) {
			labels = append(labels, e.Label)
		}
		if got := strings.Join(labels, ", "); got != want {
			t.Errorf("%q: %q", question, got)
		}
	}
}

func TestEveryStepIsOnThePageAndEveryValueInTheRequest(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	pages := lendingDesk()
	parts := strings.Split(`Create|Delete|Change|Search for|Show|Turn off|Where is|a|this|my|reader|name|email|to|called|because|and|,|:|"|R-18|Ada|child|a@b.org|Größe|first|not`, "|")
	rapid.Check(t, func(t *rapid.T) {
		request := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 9).Draw(t, "words"), " ")
		p := pages[rapid.SampledFrom(slices.Sorted(maps.Keys(pages))).Draw(t, "page")]
		done := rapid.SampledFrom([][]Step{nil, {{Verb: task.Click, Element: page.Element{Label: "Delete", Role: "button"}}}}).Draw(t, "done")
		Locate(request, p)
		for _, s := range Next(request, done, p, Help{Click: func(labels []string) string { return labels[0] }}).Steps {
			onPage := slices.ContainsFunc(p.Elements, func(e page.Element) bool { return e.Label == s.Element.Label })
			sourced := strings.Contains(request, s.Value) || slices.Contains(s.Element.Detail.Options, s.Value) || slices.Contains(tickRoles, s.Element.Role)
			if !onPage || !sourced || s.Element.Detail.Secret && s.Value != "" {
				t.Fatalf("%q gave %+v", request, s)
			}
		}
	})
}
