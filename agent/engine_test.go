package agent

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"lotse/agent/llm"
	"lotse/agent/llm/anthropic"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/llm/openai"
	"lotse/agent/llm/remote"
	"lotse/agent/llm/remote/remotetest"
	"lotse/agent/mask"
	"lotse/agent/page"
	"lotse/store/fault"
	"lotse/store/history"
)

// withProvider is a fixture whose domain names a provider. Its default one is a scripted Ollama that must stay unused.
func withProvider(t *testing.T, name string) *fixture {
	f := newFixture(t, native(), func(files map[string]string) {
		files["domain.yaml"] += "provider: " + name + "\n"
		files["knowledge/desk.md"] = "---\ntitle: Desk\nscope: domain_global\n---\nWrite to knowledge@example.org about fines.\n"
	})
	t.Cleanup(func() {
		if n := len(f.ollama.Chats()); n > 0 {
			t.Errorf("the default provider got %d prompts", n)
		}
	})
	return f
}

// restart gives the fixture a new agent, which shares only the store and the index with the old one.
func (f *fixture) restart(providers map[string]Provider) {
	f.agent = New(Options{Store: f.store, Index: f.agent.index, Provider: f.agent.engines.get("").watch.provider, Providers: providers})
}

func thirdParty(s *remotetest.Server, kind string, noTools bool) map[string]Provider {
	o := remote.Options{URL: s.URL, Model: remotetest.Model, NoTools: noTools, SystemMessages: true, Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	var model llm.Provider = anthropic.New(o)
	if kind == openai.Kind {
		o.URL += "/v1"
		model = openai.New(o)
	}
	return map[string]Provider{"cloud": {Model: mask.New(mask.Rules{}).Provider(model, []byte("key")), ThirdParty: true}}
}

// sentAs finds the placeholder that follows some words in a request.
func sentAs(body, lead string) string {
	m := regexp.MustCompile(regexp.QuoteMeta(lead) + `([A-Z]+_[A-Z0-9]{6})`).FindStringSubmatch(body)
	if m == nil {
		return "(no placeholder after " + lead + ")"
	}
	return m[1]
}

func TestNoPlantedValueReachesAThirdParty(t *testing.T) {
	for _, kind := range []string{openai.Kind, anthropic.Kind} {
		t.Run(kind, func(t *testing.T) {
			f, cloud := withProvider(t, "cloud"), remotetest.New(t)
			f.restart(thirdParty(cloud, kind, false))
			f.page.url += "?reader=inaddress%40example.org"
			f.page.text = "Phone: 555-0134\nKarte 4111 1111 1111 1111\nCalle de Quevedo 17, 28013 Madrid"
			for _, note := range []page.NoteEdit{{Text: "I am pinned@example.org", Pinned: true}, {Text: "The fine of the reader goes to unpinned@example.org"}} {
				_, err := f.agent.Context(f.req, &page.ContextRequest{Save: &note})
				f.must(err)
			}
			setup, err := f.agent.Setup(f.req)
			f.agent.Warm(t.Context(), f.req)
			if f.must(err); !setup.PromptsLeave || len(cloud.Requests(false)) > 0 {
				t.Errorf("the panel is told %v, and %d prompts left before a question", setup.PromptsLeave, len(cloud.Requests(false)))
			}

			cloud.Respond(func(body string) remotetest.Reply {
				return remotetest.Reply{Thinking: "Who is " + sentAs(body, "the reader ") + "?", Calls: []ollamatest.Call{
					{Name: string(page.FindElements), Arguments: `{"query":"` + sentAs(body, "the reader ") + `"}`}, {Name: string(page.GetVisibleText)},
				}}
			})
			cloud.Respond(func(body string) remotetest.Reply {
				return says(sentAs(body, "the reader ") + " has " + sentAs(body, "Phone: ") + ".")
			})
			turn := f.ask("Is the fine of the reader zenobia@quarry.example from Finkenweg 93 paid by DE89 3704 0044 0532 0130 00?")
			contains(t, turn.Answer.Text+turn.Thinking, "zenobia@quarry.example has 555-0134.", "Who is zenobia@quarry.example?")
			contains(t, fmt.Sprint(f.page.reads), "query:zenobia@quarry.example]")
			lacks(t, f.shown(), "EMAIL_", "PHONE_")
			if first := cloud.Requests(false)[0].Body; string(payloadOf(f, turn.Calls[0])) != first {
				t.Errorf("the record is not what was sent: %s", first)
			}

			// Now only the history has the number, with nothing beside it that calls it a phone's.
			f.restart(thirdParty(cloud, kind, false))
			f.page.text = ""
			cloud.Script(says("NO_ANSWER"))
			f.ask("And now?")
			requests := cloud.Requests(false)
			contains(t, requests[2].Body, sentAs(requests[0].Body, "the reader ")+" has "+sentAs(requests[1].Body, "Phone: "), "I am pinned@example.org")
			lacks(t, fmt.Sprint(cloud.Requests(true)), "zenobia", "quarry", "Finkenweg", "3704", "0532", "555-0134", "4111", "Quevedo", "28013", "inaddress", "unpinned@", "knowledge@")
		})
	}
}

func payloadOf(f *fixture, call history.ModelCall) []byte {
	payload, err := f.store.Payload(f.req.Principal, call.PayloadID)
	f.must(err)
	return payload
}

func TestAMaskedValueArrivesInThePlan(t *testing.T) {
	for _, noTools := range []bool{false, true} {
		f, cloud := withProvider(t, "cloud"), remotetest.New(t)
		f.restart(thirdParty(cloud, openai.Kind, noTools))
		for range 4 {
			cloud.Respond(func(body string) remotetest.Reply {
				value := sentAs(body, "with the kind ")
				switch {
				case strings.Contains(body, "For each field"):
					return says(`{"values":{"Kind":"` + value + `"}}`)
				case noTools:
					return says(`{"pick":"Register a reader"}`)
				case strings.Contains(body, "tool_call_id"):
					return says("Here it is.")
				}
				return calls(emitPlan, `{"guide":"p1","values":"Kind: `+value+`"}`)
			})
		}
		plan, _ := json.Marshal(f.ask("Register a new reader with the kind anna@example.org").Answer.Plan)
		contains(t, string(plan), `"anna@example.org"`)
		lacks(t, fmt.Sprint(cloud.Requests(true)), "anna")
	}
}

func TestADomainNeverFallsToAnotherProvider(t *testing.T) {
	for name, want := range map[string]string{"clod": `no provider "clod"`, "forbidden": "Not allowed."} {
		f := withProvider(t, name)
		f.restart(map[string]Provider{"forbidden": {ThirdParty: true, Refusal: fault.New(fault.Forbidden, "Not allowed.")}})
		contains(t, fmt.Sprint(f.ask("What does an overdue book cost?").Answer.Notices), string(history.NoticeNoModel))
		_, err := f.agent.Model(t.Context(), "library")
		contains(t, fault.Message(err), want)
		if state, _ := f.agent.Model(t.Context(), ""); !state.Ready {
			t.Error("the default provider is not ready")
		}
	}
}
