package agent

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"lotse/agent/answer"
	"lotse/agent/llm"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

func TestEveryToolRunsInBothWaysOfCalling(t *testing.T) {
	cases := map[string]struct{ arguments, result string }{
		"search_kb":              {`{"query":"water damage"}`, "bindery"},
		"get_kb_doc":             {`{"title":"damage"}`, "bindery"},
		"search_user_context":    {`{"query":"locker"}`, "nothing"},
		"emit_plan":              {`{"steps":"click Return all"}`, "sees the plan"},
		"list_forms":             {`{}`, "Reader"},
		"get_form":               {`{"name":"Reader"}`, `"Guardian", on tab "Family", shown only when "Kind" is "Child"`},
		"list_controls_for_view": {`{}`, "[[Add reader]]"},
		"get_control":            {`{"label":"print labels"}`, secretHint},
		"get_page_outline":       {`{}`, "Return all"},
		"find_elements":          {`{"query":"return all"}`, "Return all"},
		"inspect_element":        {`{"element":"Return all"}`, "from the page"},
		"read_form_state":        {`{}`, "from the page"},
		"get_visible_text":       {`{"page":"2"}`, "from the page"},
		"wait_for":               {`{"seconds":1}`, "from the page"},
	}
	for _, model := range []ollamatest.Model{native(), constrained()} {
		f := newFixture(t, model)
		f.page.text = "from the page"
		for _, tool := range tools() {
			c := cases[tool.Name]
			call := calls(tool.Name, c.arguments)
			if !model.Tools {
				call = says(fmt.Sprintf(`{"tool":%q,"arguments":%s}`, tool.Name, c.arguments))
			}
			turn := f.ask("Please have a look around here.", call, says("Done."))
			want := history.ToolExecuted
			if tool.Name == emitPlan {
				want = history.ToolPlanned
			}
			if use := turn.Calls[0].Tools[0]; use.Status != want || use.Repaired || turn.Answer.Text != "Done." {
				t.Errorf("%s: %+v, then %q", tool.Name, use, turn.Answer.Text)
			}
			messages := f.lastChat().Messages
			result := messages[len(messages)-1]
			contains(t, result.Content, c.result)
			if (result.Role == "tool") != model.Tools {
				t.Errorf("%s: the result came as %s", tool.Name, result.Role)
			}
			if !slices.ContainsFunc(turn.Trail, func(s history.Step) bool { return s.Name == tool.Name && s.State == history.StepDone }) {
				t.Errorf("%s is not in the trail %+v", tool.Name, turn.Trail)
			}
		}
	}
}

func TestTheSchemaOffersOnlyWhatExists(t *testing.T) {
	f := newFixture(t, constrained())
	f.ask(fineQuestion, says(fineAnswer))
	contains(t, string(f.lastChat().Format), `"enum":["Add reader","Print labels","Tools","none"]`, "find_elements")
	lacks(t, string(f.lastChat().Format), "Unpublished", "print-labels", "get_context")
	f.req.Page = nil
	f.ask(fineQuestion, says(fineAnswer))
	lacks(t, string(f.lastChat().Format), "find_elements")
}

func TestACallThatArrivesAsTextIsRun(t *testing.T) {
	for _, text := range []string{
		`{"name": "search_kb", "arguments": {"query": "water damage"}}`,
		"Let me look that up. ```json\n{\"name\":\"search_kb\",\"parameters\":{\"query\":\"water damage\"}}\n```",
		`call:search_kb{query:<|"|>water damage<|"|>}<tool_call|>`,
		`search_kb(query="water damage")`,
	} {
		f := newFixture(t, native())
		turn := f.ask("Who is told about a soaked book?", says(text), says("Water damage is reported to the bindery."))
		if use := turn.Calls[0].Tools; len(use) != 1 || !use[0].Repaired || !strings.Contains(use[0].Result, "bindery") {
			t.Errorf("%s: %+v", text, use)
		}
		lacks(t, f.shown(), "query", "call:")
		lacks(t, turn.Answer.Text, "look that up")
	}
}

func TestBadCallsGetAResultThatSaysWhy(t *testing.T) {
	for _, c := range []struct {
		name, arguments string
		status          history.ToolStatus
		result          string
	}{
		{"delete_all", "", history.ToolUnknown, "no tool"},
		{"search_kb", `{"q":"x"}`, history.ToolRejected, "needs the argument query"},
		{"search_kb", `{"query":["x"]}`, history.ToolRejected, "single string"},
		{"get_visible_text", `{"page":"two"}`, history.ToolRejected, "whole number"},
		{"get_control", `{"label":"Labels"}`, history.ToolFailed, `nearest: ["Print labels"`},
		{"get_kb_doc", `{"title":"secret"}`, history.ToolFailed, "none of that name"},
		{"get_context", "", history.ToolRepeated, "already"},
	} {
		turn := newFixture(t, native()).ask(fineQuestion, calls(c.name, c.arguments), says(fineAnswer))
		if use := turn.Calls[0].Tools[0]; use.Status != c.status || !strings.Contains(use.Result, c.result) {
			t.Errorf("%s %s: %+v", c.name, c.arguments, use)
		}
		hasMode(t, turn, history.ModeDocumented)
	}
}

func TestTheLoopIsBounded(t *testing.T) {
	f := newFixture(t, native())
	again := calls("search_kb", `{"query":"fine"}`)
	turn := f.ask(fineQuestion, again, again, says(`{"answer":"`+fineAnswer+`"}`))
	hasMode(t, turn, history.ModeDocumented)
	if turn.Calls[1].Tools[0].Status != history.ToolRepeated || len(f.lastChat().Format) == 0 {
		t.Errorf("a repeated call did not end the loop: %+v", turn.Calls)
	}

	var endless []ollamatest.Reply
	for i := range maxRounds + 2 {
		endless = append(endless, calls("search_kb", fmt.Sprintf(`{"query":"fine %d"}`, i)))
	}
	turn = f.ask(fineQuestion, endless...)
	hasMode(t, turn, history.ModeUnknown)
	if len(turn.Calls) != len(endless) || turn.Status != history.StatusComplete {
		t.Errorf("%d calls, %s", len(turn.Calls), turn.Status)
	}

	turn = f.ask(fineQuestion, ollamatest.Reply{Content: strings.Repeat(fineAnswer+" ", 6), Hold: make(chan struct{})})
	if turn.Answer.Text != fineAnswer || turn.Status != history.StatusComplete {
		t.Errorf("a repeating answer: %s %q", turn.Status, turn.Answer.Text)
	}
}

func TestAnEmptyReplyIsRetriedOnce(t *testing.T) {
	f := newFixture(t, native())
	hasMode(t, f.ask(fineQuestion, says(" \n"), says(fineAnswer)), history.ModeDocumented)
	if turn := f.ask(fineQuestion, says(""), says("")); turn.Cause != history.CauseModelFailed || len(turn.Calls) != 2 {
		t.Errorf("%+v", turn)
	}
}

func TestACopiedResultIsNotShown(t *testing.T) {
	const copied = "<tool_response>\nNotes on this page:\n Copied words follow. And more of them."
	for _, wrap := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return fmt.Sprintf(`{"answer":%q}`, text) },
	} {
		for lead, wantCalls := range map[string]int{"": 2, "The notes state:\n\n": 2, fineAnswer + "\n": 1, fineAnswer: 1} {
			f := newFixture(t, native())
			turn := f.ask(fineQuestion, []ollamatest.Reply{says(wrap(lead + copied)), says(fineAnswer)}[:wantCalls]...)
			lacks(t, f.shown(), "tool_", "Copied")
			if turn.Answer.Text != fineAnswer || len(turn.Calls) != wantCalls {
				t.Errorf("%s: %q after %d calls", wrap(lead), turn.Answer.Text, len(turn.Calls))
			}
			onScreen := ""
			for _, e := range f.events {
				if e.Text == nil {
					continue
				}
				if e.Text.Reset {
					onScreen = ""
				}
				onScreen += e.Text.Settled
			}
			lacks(t, onScreen, "notes state")
		}
	}
}

func TestSpeechHoldsBackHalfATag(t *testing.T) {
	f := newFixture(t, native())
	turn, err := f.agent.newTurn(f.req, func(page.Event) {})
	f.must(err)
	turn.bootstrap(t.Context(), llm.Model{Context: 8192})
	for reply, want := range map[string]string{
		"Keep it <5 kg. <tool_response> No.":               "Keep it <5 kg.",
		`{"answer":"Keep it <5 kg. <|tool_response> No."}`: "Keep it <5 kg.",
		`{"answer":"Type <b"}`:                             "Type <b",
	} {
		s := speech{writer: answer.NewWriter(turn.sources(), func(text page.Text) { lacks(t, text.Settled+text.Pending, "<t", "<|") })}
		for _, r := range reply {
			s.add(string(r))
		}
		if spoke, got := s.finish(true), s.writer.Close().Text; !spoke || got != want {
			t.Errorf("%s: %q", reply, got)
		}
	}
}

func TestAnOverflowIsRetriedWithLess(t *testing.T) {
	f := newFixture(t, native())
	turn := f.ask(fineQuestion, ollamatest.Reply{Status: http.StatusBadRequest, Error: "the input length exceeds the context length"}, says(fineAnswer))
	hasMode(t, turn, history.ModeDocumented)
	lacks(t, promptText(f.lastChat()), "renewed three times")
	if !slices.Contains(turn.Answer.Notices, history.NoticeKnowledgeLeftOut) {
		t.Errorf("notices %q", turn.Answer.Notices)
	}
}

func TestAHugeResultIsCutToTheWindow(t *testing.T) {
	model := native()
	model.Context = 4096
	f := newFixture(t, model)
	f.page.text = strings.Repeat("row after row of loans\n", 1400)
	result := f.ask("What is listed here?", calls("get_visible_text", ""), says("Loans.")).Calls[0].Tools[0].Result
	if len(result) > 4*model.Context || !strings.Contains(result, "left out") {
		t.Errorf("%d bytes, ending %q", len(result), result[len(result)-60:])
	}
}

func TestHintsAndIdsStayOnTheServer(t *testing.T) {
	model := native()
	model.Thinking = true
	f := newFixture(t, model)
	leak := "Hover over tools-menu first. It is " + strings.ToLower(secretHint) + " Then use {{control:print-labels}} print-labels."
	turn := f.ask("Why can I not print labels?",
		calls("get_control", `{"label":"print-labels"}`),
		calls("search_kb", fmt.Sprintf(`{"query":%q}`, secretHint)),
		ollamatest.Reply{Thinking: leak, Content: leak})
	lacks(t, f.shown(), "zebra", "ledger", "reyed", "tools-menu", "print-labels", "{{")
	contains(t, turn.Answer.Text, "Hover over Tools first.")
	contains(t, turn.Thinking, "Hover over Tools first.")
}

func TestReadGivesWhatTheModelWouldGet(t *testing.T) {
	f := newFixture(t, native())
	text, err := f.agent.Read(t.Context(), f.req, "find_elements", map[string]any{"query": "return all"})
	f.must(err)
	turn := f.ask("Have a look, would you?", calls("find_elements", `{"query":"return all"}`), says("Done."))
	if text != turn.Calls[0].Tools[0].Result {
		t.Errorf("%q", text)
	}
	if _, err := f.agent.Read(t.Context(), f.req, "get_control", map[string]any{"label": "Print labels"}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("a browser could call a registry tool: %v", err)
	}
}
