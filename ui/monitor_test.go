package ui

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"lotse/agent"
	"lotse/agent/page"
	"lotse/store"
	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/history"
	"lotse/ui/monitor"
)

func watchedContent() map[string]string {
	return map[string]string{
		"domain.yaml":   "id: a\napp: A\nlocales: [en, de]",
		"views.yaml":    "- {id: list, name: Permits, url: /permits}",
		"controls.yaml": "- {id: new, label: New, locator: '#new'}\n- {id: save, label: Save, locator: '#save'}",
		"forms.yaml":    "- {id: permit, name: Permit, entry_control_id: new, submit_control_id: save, fields: [{id: name, label: Name}]}",
		"plans/add.yaml": "name: Add a permit\nname_i18n: {de: Genehmigung anlegen}\n" +
			"sections: [{view: list, steps: [{text: 'Fill in {{form:permit}}.'}]}]",
	}
}

// watched is an office whose domain a has a plan of three steps, with its reviewer and its author.
type watched struct {
	*office
	rita, anna *visitor
}

func newWatched(t *testing.T) watched {
	o := newOffice(t)
	o.applyFiles(t, watchedContent())
	return watched{o, o.member("rita", account.Grant{Role: account.Reviewer}), o.member("anna", account.Grant{Role: account.Author})}
}

func someUser() account.Principal { return account.Principal{Kind: account.User, ID: "sso/ursula"} }

// asks stores a turn that ended with no answer, unless change says otherwise.
func (w watched) asks(question string, change func(*history.Turn)) {
	now := time.Now()
	t := history.Turn{
		Domain: "a", Locale: "en", View: "list", Question: question, Started: now, Ended: now, Status: history.StatusComplete,
		ModeRule: agent.ModeRule, Answer: history.Answer{Mode: history.ModeUnknown},
	}
	if change != nil {
		change(&t)
	}
	w.must(w.store.SaveTurn(someUser(), &t))
}

// plays runs the plan with so many steps done, and ends it with the report.
func (w watched) plays(trial bool, done int, last page.RunReport) {
	r := agent.Request{Principal: someUser(), Domain: "a", Trial: trial}
	started, err := w.agent.Play(r, "tab", &page.RunRequest{Start: &page.RunStart{Plan: "add", Pace: history.PaceTeach}})
	w.must(err)
	for step := range done {
		last.Steps = append(last.Steps, page.StepReport{Step: step, Outcome: history.Outcome{State: history.OutcomeDone}})
	}
	last.Run = started.Run.ID
	_, err = w.agent.Play(r, "tab", &page.RunRequest{Report: &last})
	w.must(err)
}

func fetched[T any](v *visitor, path string) (got T) {
	v.Helper()
	v.must(json.Unmarshal([]byte(v.send("GET", "/api/v1/domains/a/"+path, "").has(200, "!ursula").body), &got))
	return got
}

func TestHostileTextStaysTextInMonitoring(t *testing.T) {
	const markup = `"><img src=x onerror=alert(1)></title></svg>`
	w := newWatched(t)
	hostile := []string{markup, "=1+1", " \t@SUM(A1)", "-2+3", "a;=cmd|' /C calc'!A0", "b\n+1", `c;"=1`, "＝1"}
	for _, text := range hostile {
		w.asks(text, func(t *history.Turn) {
			t.Answer.Text, t.View, t.Feedback, t.Calls = text, text, &history.Feedback{Comment: text}, []history.ModelCall{{Model: text}}
		})
	}
	w.plays(false, 0, page.RunReport{
		Status: history.RunFailed, Steps: []page.StepReport{{Outcome: history.Outcome{State: history.OutcomeFailed, Obstacle: markup, Banner: markup}}},
		Misses: []history.Miss{{Replacement: &history.Pointer{Label: "<img src=x>", Locator: "#other"}}, {Step: 2, Replacement: &history.Pointer{Locator: markup}}},
	})
	for _, screen := range []string{"interactions?text=" + url.QueryEscape(markup), "reports", "missing", "unresolved", "overview?compare=model"} {
		w.rita.send("GET", "/admin/domains/a/"+screen, "").has(200, "&lt;img src=x", "!<img src=x", "!ursula")
	}
	w.rita.send("GET", "/admin/domains/a/abandoned", "").has(200, "Add a permit", "!img src=x")
	w.rita.send("GET", "/admin/domains/a/reports?lang=de&from="+url.QueryEscape(markup), "").has(400, "geht für from nicht", "!<img src=x")

	file := w.rita.send("GET", "/api/v1/domains/a/interactions.csv", "").has(200, "text/csv", "attachment", "\ufefftime,question", "!ursula").body
	for _, comma := range ",;" {
		reader := csv.NewReader(strings.NewReader(file))
		if comma == ';' {
			reader = csv.NewReader(strings.NewReader(strings.ReplaceAll(file, `"`, "")))
			reader.Comma, reader.FieldsPerRecord = comma, -1
		}
		rows, err := reader.ReadAll()
		if err != nil || len(rows) != len(hostile)+1 || comma == ',' && !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == markup }) {
			t.Fatalf("%d rows, %v", len(rows), err)
		}
		for _, cell := range slices.Concat(rows...) {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@＝") == 0 {
				t.Errorf("cut at %c, a cell is %q", comma, cell)
			}
		}
	}
}

func TestTurnsAreFoundByACallThatWentWrong(t *testing.T) {
	w := newWatched(t)
	for _, status := range []history.ToolStatus{history.ToolFailed, history.ToolRejected, history.ToolUnknown, history.ToolExecuted, history.ToolRefused} {
		w.asks("call-"+string(status), func(t *history.Turn) {
			t.Calls = []history.ModelCall{{Tools: []history.ToolUse{{Name: "get_control", Status: status}}}, {}}
		})
	}
	w.rita.send("GET", "/admin/domains/a/interactions?calls=failed", "").
		has(200, "call-failed", "call-rejected", "call-unknown", "!call-executed", "!call-refused", "interactions.csv?calls=failed")
	if got := fetched[monitor.Turns](w.rita, "interactions?calls=failed"); got.Total != 3 {
		t.Errorf("%+v", got)
	}
	w.rita.send("GET", "/api/v1/domains/a/interactions?calls=all", "").has(400, "calls")
	w.rita.send("GET", "/admin/domains/a/unresolved", "").has(200, "interactions?calls=failed")
	w.anna.send("GET", "/admin/domains/a/unresolved", "").has(200, "!calls=failed")
}

func TestAModelsFailureIsShownInThePagesLanguage(t *testing.T) {
	w := newWatched(t)
	w.asks("why", func(t *history.Turn) {
		t.Calls = []history.ModelCall{{Error: "an unheard-of fault"}, {Error: "Ollama at http://gpu is too busy (503). Try again in a moment."}}
	})
	turn := fetched[monitor.Turns](w.rita, "interactions").Turns[0]
	w.rita.send("GET", "/admin/domains/a/interactions/"+turn.Conversation+"/"+turn.Turn+"?lang=es", "").
		has(200, "Ollama en http://gpu está saturado (503)", `<span lang="en">an unheard-of fault</span>`)
}

func TestListsAreMarkedPagedAndAudited(t *testing.T) {
	w := newWatched(t)
	w.asks("cut off", func(t *history.Turn) { t.Status, t.ModeRule = history.StatusInterrupted, 0 })
	w.asks("from the future", func(t *history.Turn) { t.ModeRule++ })
	w.asks("secret-word", func(t *history.Turn) {
		t.Feedback, t.Calls = &history.Feedback{Comment: "wrong"}, []history.ModelCall{{Model: "m", TemplateVersion: 7}}
	})
	w.anna.send("POST", "/api/v1/domains/a/ask", `{"question": "a trial"}`).has(200)
	today, list := time.Now().Format(time.DateOnly), "/admin/domains/a/interactions?"
	w.rita.send("GET", list+"mode=interrupted", "").has(200, "cut off", `is-interrupted">`, "!Unknown rule", "!future")
	w.rita.send("GET", list+"text=FUTURE&page=9&to="+today, "").has(200, "from the future", fmt.Sprint("Unknown rule ", agent.ModeRule+1), "!cut off")
	w.rita.send("GET", list+"by=staff", "").has(200, "a trial", "!secret-word", "interactions.csv?by=staff")
	if got := fetched[monitor.Turns](w.rita, "interactions?by=users&limit=2&page=2"); got.Total != 3 || len(got.Turns) != 1 || got.Turns[0].Question != "cut off" {
		t.Errorf("%+v", got)
	}
	for _, bad := range []string{"person=ursula", "mode=red", "template=x", "days=0", "from=2026-02-02&to=2026-02-01", "limit=501"} {
		w.rita.send("GET", "/api/v1/domains/a/interactions?"+bad, "").has(400)
	}
	w.rita.send("GET", "/admin/domains/a/reports?template=6", "").has(200, "!secret-word", "v7 (1)")
	report := fetched[monitor.Turns](w.rita, "reports?template=7&text=secret-word").Turns[0]
	w.rita.send("POST", "/admin/domains/a/reports?template=7", "status=reviewing&id="+report.ID).has(303, "notice=report_set&template=7")
	w.rita.send("GET", "/admin/domains/a/reports", "").has(200, "!secret-word")
	w.rita.send("GET", "/admin/domains/a/reports?status=reviewing", "").has(200, "secret-word", "wrong", "Template v7")
	w.rita.send("PUT", "/api/v1/domains/a/reports/"+report.ID, `{"status": "lost"}`).has(400)
	w.rita.send("GET", "/api/v1/domains/a/interactions.csv?status=reviewing", "").has(200, "secret-word", "!cut off")
	fetched[monitor.Inbox](w.rita, "missing")

	var log strings.Builder
	w.must(w.store.ExportAudit(t.Context(), account.CommandLine(), store.AuditFilter{}, func(l audit.Line) error { return json.NewEncoder(&log).Encode(l) }))
	response{T: t, body: log.String()}.has(0, "list_interactions", "list_reports", "set_report", "export_interactions", "list_missing", "!secret-word")
}

func TestAClosedGroupComesBack(t *testing.T) {
	w := newWatched(t)
	for _, question := range []string{"Where is the canteen?", "How do I export permits?", "how do I export permits", "Exporting a permit"} {
		w.asks(question, nil)
	}
	w.asks("Wie exportiere ich Genehmigungen?", func(t *history.Turn) { t.Locale = "de" })
	w.asks("Export permits", func(t *history.Turn) { t.Status = history.StatusInterrupted })
	w.asks("Export permits", func(t *history.Turn) { t.Answer.Mode = history.ModeDocumented })
	expect := func(status, want string) monitor.Inbox {
		t.Helper()
		inbox, got := fetched[monitor.Inbox](w.rita, "missing?status="+status), ""
		for _, g := range inbox.Groups {
			got += fmt.Sprintf("%d/%d ", g.Count, g.Again)
		}
		if got != want {
			t.Fatalf("%s: got %q, want %q", status, got, want)
		}
		return inbox
	}
	seen := expect("open", "4/0 1/0 ")
	both := w.member("both", account.Grant{Role: account.Author})
	_, err := w.auth().Grant(account.CommandLine(), both.login, []account.Grant{{Role: account.Reviewer}})
	w.must(err)
	// The address has no word of the question.
	first := seen.Groups[0].Wordings[0]
	draft := "/admin/domains/a/knowledge/from-turn?conversation=" + first.Conversation + "&turn=" + first.Turn + "&views=list"
	both.send("GET", "/admin/domains/a/missing", "").has(200, strings.ReplaceAll(draft, "&", "&amp;")+`"`)
	both.send("GET", draft, "").has(200, `value="how do I export permits"`, "Save as a draft")
	w.rita.send("GET", "/admin/domains/a/missing", "").has(200, "!knowledge/from-turn", "takes the role Author")

	// This one is asked while the reviewer looks at the list.
	w.asks("Can permits be exported?", nil)
	w.rita.send("POST", "/admin/domains/a/missing", "status=done&as_of="+seen.AsOf+"&id="+seen.Groups[0].ID).has(303)
	w.rita.send("PUT", "/api/v1/domains/a/missing/"+expect("open", "5/1 1/0 ").Groups[0].ID, `{"status": "dismissed"}`).has(200)
	expect("open", "1/0 ")
	expect("dismissed", "5/0 ")
	w.asks("export permit", nil)
	expect("open", "6/1 1/0 ")
	w.rita.send("POST", "/admin/domains/a/missing", "status=done&id=gone").has(404, "no longer on the list", "canteen")
}

func TestASuggestedLocatorIsPlainAndCanBeAccepted(t *testing.T) {
	w := newWatched(t)
	misses := func(trial bool, step int, label, locator string) {
		w.plays(trial, step, page.RunReport{Misses: []history.Miss{{Step: step, Replacement: &history.Pointer{Label: label, Locator: locator}}}})
	}
	for _, locator := range []string{`a[href="/users/berg"]`, `[aria-label="Berg"]`, "#berg-4711", "#a, #berg", "#berg" + strings.Repeat("g", 200), `[name="berg@example.org"]`} {
		misses(false, 2, "Berg", locator)
	}
	misses(false, 2, "Save in row Berg", "form button.store")
	misses(false, 1, "Full name", `input[name="user[name]"]`)
	misses(true, 0, "Add", "#add")
	w.anna.send("GET", "/admin/domains/a/unresolved", "").has(200, "7×", "Permits", "form button.store", "Full name", "left out: 1", "!Berg", "!berg", "!#add")
	w.rita.send("GET", "/admin/domains/a/unresolved?by=all", "").has(200, "#add", "!>Accept<")
	accept := func(body string) response { return w.anna.send("POST", "/api/v1/domains/a/unresolved/accept", body) }
	accept(`{"control": "save", "locator": "#add"}`).has(409)
	accept(`{"form": "permit", "field": "name", "locator": "input[name=\"user[name]\"]"}`).has(200)
	w.anna.send("POST", "/admin/domains/a/unresolved", "control=save&locator=form+button.store").has(303)
	c, err := w.store.Catalog(account.CommandLine(), "a")
	w.must(err)
	left := fetched[monitor.Unresolved](w.anna, "unresolved").Targets
	if c.Control("save").Locator != "form button.store" || c.Form("permit").Fields[0].Locator != `input[name="user[name]"]` || len(left) != 0 {
		t.Errorf("%+v, %+v, %d left", c.Controls, c.Forms, len(left))
	}
}

func TestAFunnelCountsWhereRunsEnd(t *testing.T) {
	w := newWatched(t)
	covered := []page.StepReport{{Step: 2, Outcome: history.Outcome{State: history.OutcomeFailed, Obstacle: "covered"}}}
	w.plays(false, 3, page.RunReport{Status: history.RunDone})
	w.plays(false, 0, page.RunReport{Status: history.RunStopped})
	w.plays(false, 2, page.RunReport{Status: history.RunFailed, Steps: covered})
	w.plays(true, 0, page.RunReport{Status: history.RunStopped})
	w.plays(false, 1, page.RunReport{})
	expect := func(after time.Duration, want string) {
		t.Helper()
		found, err := monitor.Service{Store: w.store}.Funnels(account.CommandLine(), "a", "de", store.Filter{Askers: store.AskersUsers}, time.Now().Add(after))
		w.must(err)
		f := found.Funnels[0]
		got := fmt.Sprintf("%s %v %v:", f.Name, f.Earlier, f.Endings)
		for _, step := range f.Steps {
			got += fmt.Sprintf(" %d-%d%v", step.Reached, step.Abandoned, step.Obstacles)
		}
		if got != want || len(found.Funnels) != 1 || found.Trials != 1 {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	expect(0, "Genehmigung anlegen false {3 1 1 1 0 1}: 3-1[] 2-0[] 2-1[{covered 1}]")
	content := watchedContent()
	content["plans/add.yaml"] = "name: Shorter\nsections: [{steps: [{text: 'Use {{control:new}}.'}]}]"
	w.applyFiles(t, content)
	expect(2*time.Hour, "Add a permit true {4 1 1 1 1 0}: 4-1[] 3-1[] 2-1[{covered 1}]")
}

func TestTheOverviewComparesVersions(t *testing.T) {
	w := newWatched(t)
	var samples []store.Sample
	for i := range 100 {
		started := time.Now().AddDate(0, 0, -(i % 10))
		turn := history.Turn{
			Domain: "a", Started: started, Ended: started.Add(time.Duration(i+1) * 110 * time.Millisecond), Status: history.StatusComplete,
			Answer: history.Answer{Mode: []history.Mode{history.ModeGuess, history.ModeDocumented}[i/50]},
			Calls:  []history.ModelCall{{Model: "m", TemplateVersion: 9 + i/50}}, Feedback: &history.Feedback{Helpful: i >= 40},
		}
		run := history.Run{Domain: "a", Started: started, Status: []history.RunStatus{history.RunFailed, history.RunDone}[i/50]}
		samples = append(samples, store.Sample{Owner: someUser(), Turns: []history.Turn{turn}, Runs: []history.Run{run}})
	}
	w.must(w.store.SaveSamples(samples))
	w.anna.send("POST", "/api/v1/domains/a/ask", `{"question": "a trial"}`).has(200)
	o := fetched[monitor.Overview](w.anna, "overview?compare=template")
	all, old, next := o.All.Total, o.Compared[0], o.Compared[1]
	got := fmt.Sprintln(o.Trials, len(o.Starts), all.Turns, all.Up, all.Median, all.P95, o.All.Periods[19].Turns, o.All.Periods[20].Turns, o.All.Periods[29].Turns,
		old.Name, old.Total.Down, old.Total.Modes["guess"], old.Total.Runs.Failed, next.Name, next.Total.Median, next.Periods[29].Runs.Done)
	if want := "1 30 100 60 5500 10000 0 10 10 9 40 50 50 10 8200 5\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	for days, want := range map[string]string{"1": "hour 10", "7": "day 70", "365": "week 100", "900": "month 100", "3660": "year 100"} {
		if o := fetched[monitor.Overview](w.anna, "overview?days="+days); fmt.Sprint(o.Step, " ", o.All.Total.Turns) != want {
			t.Errorf("%s days: %s %d", days, o.Step, o.All.Total.Turns)
		}
	}
	w.anna.send("GET", "/admin/domains/a/overview?lang=de", "").has(200, "60\u00a0%", "5,5\u00a0s", "Zahlen als Tabelle", "!NaN")
	w.anna.send("GET", "/admin/domains/a/overview?compare=person", "").has(400)
}
