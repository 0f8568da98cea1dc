package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/agent/skill"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/history"
)

// vague matches no skill, so that code leaves the choice to the model.
const vague = "Any news?"

func TestAToolThatReturnsDataEarnsTheGreenBadge(t *testing.T) {
	bothWays(t, func(t *testing.T, model ollamatest.Model) {
		f := newSkillFixture(t, model, withholding)
		ask := func(answer string) history.Turn {
			return f.ask(vague, calling(model, "find_book", `{"query":"Emma"}`), says(answer))
		}
		turn := ask("Ada Quill has QX-417, and there are 17 copies. It costs 99 euros.")
		hasMode(t, turn, history.ModeVerified)
		if turn.Answer.Text != "Ada Quill has QX-417, and there are 17 copies." {
			t.Errorf("%q", turn.Answer.Text)
		}
		f.hasSent("GET /books?q=Emma")
		contains(t, f.offer(0), "find_book", "Search the catalogue", "waive_fine")
		lacks(t, f.offer(0)+f.shown(), "bind_book", "only_described", "127.0.0.1")

		f.book = `{"items":[],"total":0}`
		hasMode(t, ask("That is all."), history.ModeGuess)
		f.book, f.status = `{"error":"down"}`, http.StatusBadGateway
		turn = ask("That is all.")
		hasMode(t, turn, history.ModeGuess)
		hasStatuses(t, turn, "failed")
	})
}

func TestOnlyDataIsEvidence(t *testing.T) {
	for _, c := range []struct {
		response page.Response
		status   string
		mode     history.Mode
	}{
		{page.Response{Status: 200, Body: `{"data":null,"errors":[{"message":"Not allowed"}]}`}, "failed", history.ModeGuess},
		{page.Response{Status: 200, Type: "text/html", Body: "<h1>Sign in</h1>"}, "failed", history.ModeGuess},
		{page.Response{Body: "The reply is not due before May."}, "executed", history.ModeVerified},
	} {
		f := newSkillFixture(t, native())
		f.tab.Skills, f.tab.response = []page.Skill{observed("GET", "/loans", "read")}, c.response
		turn := f.ask(vague, calls("get_loans", "{}"), says("That is all."))
		hasStatuses(t, turn, c.status)
		hasMode(t, turn, c.mode)
	}
	f := newSkillFixture(t, native())
	f.tab.Skills, f.tab.response = []page.Skill{{Source: page.SourceWebMCP, ID: "draft"}}, page.Response{Filled: true}
	hasMode(t, f.review(vague, f.clicks(true), calls("draft", "{}"), says("That is all.")), history.ModeGuess)
	contains(t, promptText(f.lastChat()), "filled in, but not sent")
}

func TestATemplateWithItsUsersNameIsNotStored(t *testing.T) {
	f := newSkillFixture(t, native())
	f.req.Principal = account.Principal{Kind: account.User, ID: "signed/library/Alice@example.org", Name: "Alice@example.org"}
	f.tab.Skills = []page.Skill{observed("GET", "/alice/issues", "read"), observed("GET", "/issues", "read")}
	hasStatuses(t, f.ask(vague, calls("get_alice_issues", ""), says("No.")), "executed")
	seen, err := f.store.SeenSkills(account.CommandLine(), "library")
	if err != nil || len(seen.Skills) != 1 || seen.Skills[0].Path != "/issues" {
		t.Errorf("%v, %+v", err, seen)
	}
}

func TestAResultIsASourceOfPlanValues(t *testing.T) {
	f := newSkillFixture(t, native())
	plan := func(kind string) ollamatest.Reply {
		return calls(emitPlan, `{"guide":"register","values":"Kind = `+kind+`"}`)
	}
	turn := f.ask(vague, calls("find_book", `{"query":"Emma"}`), plan("Bob Vane"), plan("Ada Quill"), says("Here it is."))
	hasStatuses(t, turn, "executed captured_as_plan captured_as_plan")
	if len(turn.Dropped) != 1 || turn.Answer.Plan.Inputs[0].Value != "Ada Quill" {
		t.Errorf("%+v, %+v", turn.Dropped, turn.Answer.Plan.Inputs)
	}
}

func TestADomainWithoutSkillsHearsNothingOfThem(t *testing.T) {
	bothWays(t, func(t *testing.T, model ollamatest.Model) {
		plain, skilled := newFixture(t, model), newFixture(t, model, func(files map[string]string) {
			files["tools.yaml"] = "- {name: only_described, description: Cannot be called.}\n"
		})
		skilled.req.Page = &fakeTab{fakePage: skilled.page}
		plain.ask(fineQuestion, says(fineAnswer))
		skilled.ask(fineQuestion, says(fineAnswer))
		if got, want := skill.Exact(skilled.lastChat()), skill.Exact(plain.lastChat()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		lacks(t, skill.Exact(plain.lastChat()), findTools, "tools of its own", "may fit")
	})
}

func TestSkillsFollowViewLocaleAndRules(t *testing.T) {
	f := newSkillFixture(t, native(), rules(`hints: /hints.json
skills:
  discovered:
    - {id: "GET /api/staff", block: true}
    - {id: "GET /api/purge", effect: write}
    - {id: "POST /api/query", name: count_loans, title: Count loans, title_i18n: {de: Ausleihen zählen}, effect: read}
    - {id: "GET /api/gone", block: true}`))
	f.tab.Skills = []page.Skill{
		observed("GET", "/api/staff", "read"), observed("GET", "/api/purge", "read"), observed("POST", "/api/query", "write"),
		{Source: page.SourceWebMCP, ID: "remote", Schema: json.RawMessage(`{"$ref":"https://example.org/s"}`)},
		{Source: page.SourceWebMCP, ID: "pick", Schema: json.RawMessage(`{"properties":{"who":{"enum":["Ada Quill"],"default":"Ada Quill"}}}`)},
	}
	f.tab.Context, f.tab.HintsProblem = []string{"Branch: Eastgate"}, "line 3, column 9: a comma is missing"
	f.page.url, f.page.present, f.req.Languages = "https://library.example.org/loans/1", []string{"#loan"}, []string{"de"}
	turn := f.review(vague, f.clicks(false), calls("get_api_staff", ""), calls("count_loans", ""), calls("get_api_purge", ""))
	hasStatuses(t, turn, "unknown executed refused")
	f.hasSent("invoke POST /api/query")
	if !f.tab.invoked[0].Reclassified {
		t.Error("the page was not told of the author's ruling")
	}
	contains(t, f.offer(0), "bind_book", "Im Katalog suchen", "Ausleihen zählen", "Branch: Eastgate")
	lacks(t, f.offer(0), "staff", "remote")

	report, err := f.agent.Skills(account.CommandLine(), "library")
	f.must(err)
	var rows string
	for _, s := range report.Skills {
		rows += fmt.Sprintf("%s:%s:%s ", s.Name, s.Effect, s.State)
	}
	contains(t, rows, "find_book:read:offered", "only_described:unknown:catalog_only", "get_api_staff:read:blocked", "get_api_purge:write:offered", "count_loans:read:promoted", "remote:unknown:broken")
	contains(t, skill.Exact(report), `"unused_rules":["GET /api/gone"]`, "line 3, column 9", `"who"`)
	lacks(t, skill.Exact(report), "Ada Quill", "Eastgate")
}

func TestObservingCanBeSwitchedOff(t *testing.T) {
	f := newSkillFixture(t, native(), rules("skills: {observe: off}"))
	f.tab.Skills = []page.Skill{observed("GET", "/api/loans", "read")}
	hasStatuses(t, f.ask(vague, calls("get_api_loans", ""), says("No.")), "unknown")
	seen, err := f.store.SeenSkills(account.CommandLine(), "library")
	if setup, _ := f.agent.Setup(f.req); err != nil || len(seen.Skills) > 0 || !setup.Skills.NoObserve {
		t.Errorf("%v, %+v, %+v", err, seen, setup.Skills)
	}
}

func TestAPageThatListsNoSkillsKeepsItsTurn(t *testing.T) {
	f := newSkillFixture(t, native())
	f.tab.silent = errors.New("no answer")
	turn := f.ask(vague, calls("find_book", `{"query":"Emma"}`), says("There are 17 copies."))
	if hasMode(t, turn, history.ModeVerified); len(turn.Answer.Notices) > 0 {
		t.Errorf("%q", turn.Answer.Notices)
	}
}

func TestCodeLooksUpForAModelThatTakesUpNoTools(t *testing.T) {
	const question = "What is the shelf mark of Moby Dick?"
	f := newSkillFixture(t, constrained(), withholding)
	turn := f.ask(question, says(`{"answer":"The shelf mark of Moby Dick is QX-417."}`))
	hasMode(t, turn, history.ModeVerified)
	contains(t, promptText(f.lastChat()), "shelf mark: QX-417")
	contains(t, string(f.lastChat().Format), "waive_fine", "search_kb")
	contains(t, f.ask("And Bleak House?", says(`{"answer":"It is ZZ-999."}`)).Answer.Text, "returned:", "QX-417")

	f.book = "[]"
	turn = f.ask(question, says(`{"answer":"It stands upstairs."}`))
	if hasMode(t, turn, history.ModeUnknown); turn.Answer.Text != "“Search the catalogue” found nothing." {
		t.Errorf("%q", turn.Answer.Text)
	}
	if turn = f.ask(fineQuestion, says(fineAnswer)); len(turn.Calls) != 1 {
		t.Errorf("a question for Knowledge took %d calls", len(turn.Calls))
	}
	f.hasSent("GET /books?q=Moby%20Dick|GET /books?q=Bleak%20House|GET /books?q=Moby%20Dick")

	// A model with tool calls has its own try first.
	f = newSkillFixture(t, native())
	f.ask(question, says("Which edition?"))
	f.hasSent("")
	hasMode(t, f.ask(question, says("NO_ANSWER"), says("It is QX-417.")), history.ModeVerified)
}

func withManySkills(f *skillFixture) {
	raw, err := os.ReadFile("../testdata/eval/skills.json")
	f.must(err)
	f.must(json.Unmarshal(raw, &f.tab.Discovery))
}

func TestACompactCatalogDeclaresWhatWasSelected(t *testing.T) {
	bothWays(t, func(t *testing.T, model ollamatest.Model) {
		f := newSkillFixture(t, model)
		withManySkills(f)
		f.ollama.Script(says(""))
		f.agent.Warm(t.Context(), f.req)
		turn := f.ask("Hello?",
			calling(model, findTools, `{"query":"canteen menu"}`), calling(model, "canteen_menu", `{}`), calling(model, "leave_balance", `{}`),
			calling(model, "canteen_menus", `{}`), calling(model, "check_stock", `{}`), says("Done."))
		hasStatuses(t, turn, "discovery executed registry_fallback unknown rejected")
		first, search := turn.Calls[0], turn.Calls[0].Tools[0].Search
		if !first.Compact || len(first.Declared) != len(compactCore())+1 || !slices.Equal(first.Requested, []string{findTools}) || len(turn.Preselection.Selected) > 0 {
			t.Errorf("%+v after %+v", first, turn.Preselection)
		}
		if search.Among < 200 || search.Considered[0].Name != "canteen_menu" || len(search.Selected) > skill.MaxSelected || !slices.Contains(turn.Calls[1].Declared, "canteen_menu") {
			t.Errorf("%+v, then %q", search, turn.Calls[1].Declared)
		}
		lacks(t, f.offer(1), "canteen_menu", "list_forms")
		contains(t, f.offer(2), "canteen_menu", "dishes served")
		chats := f.ollama.Chats()
		warm, asked := chats[0], chats[1]
		if skill.Exact(warm.Tools) != skill.Exact(asked.Tools) || skill.Exact(warm.Messages) != skill.Exact(asked.Messages[:len(warm.Messages)]) {
			t.Error("the warmed prompt is not how the question's begins")
		}
		if last := f.lastChat(); !model.Tools && skill.Exact(warm.Messages) != skill.Exact(last.Messages[:len(warm.Messages)]) {
			t.Error("a search changed the beginning of a prompt that declares no tools")
		}
		for i, chat := range chats {
			if size := catalog.EstimateTokens(skill.Exact(chat.Tools) + promptText(chat)); size > 1000+catalog.DefaultCatalogBudget {
				t.Errorf("call %d has %d tokens", i, size)
			}
		}
	})
}

func TestACompactCatalogPreselectsFromTheQuestionAndFromKnowledge(t *testing.T) {
	f := newSkillFixture(t, native(), func(files map[string]string) {
		files["knowledge/hardship.md"] = "---\ntitle: Hardship\n---\nIn a case of hardship, use {{tool:waive_fine}}.\n"
	})
	withManySkills(f)
	f.tab.Skills = append(f.tab.Skills, page.Skill{Source: page.SourceWebMCP, ID: "waiveFine", Effect: "read"})
	hasStatuses(t, f.ask("How much annual leave is left for me?", calls("leave_balance", ""), says("12.")), "executed")
	turn := f.review("What now, in a case of hardship?", f.clicks(true), calls("waive_fine", ""), says("Done."))
	hasStatuses(t, turn, "executed")
	contains(t, promptText(f.lastChat()), "use Waive a fine")
	f.hasSent("invoke leave_balance|invoke waiveFine")
}

func TestTheCatalogsModeIsTheAuthors(t *testing.T) {
	for yaml, compact := range map[string]bool{"": false, "skills: {catalog: compact}": true, "skills: {catalog_budget: 20}": true, "skills: {catalog: full, catalog_budget: 20}": false} {
		f := newSkillFixture(t, native(), rules(yaml))
		turn := f.ask(vague, calls(findTools, `{"query":"list the forms"}`), says("No."))
		if turn.Calls[0].Compact != compact || (statuses(turn) == "discovery") != compact || !slices.Contains(turn.Calls[1].Declared, "list_forms") {
			t.Errorf("%q: %s, %q", yaml, statuses(turn), turn.Calls[1].Declared)
		}
	}
}
