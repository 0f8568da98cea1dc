package conformance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"lotse/agent/llm/anthropic"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/agent/llm/openai"
	"lotse/agent/llm/remote"
	"lotse/agent/llm/remote/remotetest"
	"lotse/agent/prompt"
	"lotse/search"
	"lotse/store/fault"
)

func onBoth(t *testing.T, o remote.Options, test func(*testing.T, rig)) {
	onEach(t, o, test, openai.Kind, anthropic.Kind)
}

func TestRateLimitsAndOverloadAreRetried(t *testing.T) {
	onBoth(t, remote.Options{}, func(t *testing.T, r rig) {
		limited, overloaded, fine := reply{Status: 429, Error: "Slow down."}, reply{Status: 529, Error: "Overloaded"}, reply{Content: "Hi."}
		for _, c := range []struct {
			script     []reply
			retryAfter string
			want       string
		}{
			{[]reply{limited, overloaded, fine}, "0", "Hi."},
			{[]reply{{Error: "overloaded_error"}, fine}, "0", "Hi."},
			{[]reply{limited, limited, limited}, "0", "limits the rate of requests (Slow down.)"},
			{[]reply{overloaded, overloaded, overloaded}, "0", "too busy"},
			{[]reply{{Content: "Hi", Error: "overloaded_error"}}, "0", "too busy"},
			{[]reply{limited}, "3600", "limits the rate"},
			{[]reply{{Status: 429, Error: `{"error":{"message":"No.","code":"insufficient_quota"}}`}}, "0", "used up"},
			{[]reply{{DoneReason: "content_filter"}}, "0", "declined"},
		} {
			r.server.SetHeader(http.Header{"Retry-After": {c.retryAfter}})
			before := len(r.bodies())
			r.script(c.script...)
			got, err := r.Chat(t.Context(), ask("Hello"), nil)
			if has(t, fmt.Sprint(got.Content, err), c.want); len(r.bodies())-before != len(c.script) {
				t.Fatalf("%s: %d requests, want %d", c.want, len(r.bodies())-before, len(c.script))
			}
		}
	})
}

func TestNothingIsTakenFromTheEnvironment(t *testing.T) {
	elsewhere := remotetest.New(t)
	for _, vendor := range []string{"OPENAI", "ANTHROPIC"} {
		t.Setenv(vendor+"_BASE_URL", elsewhere.URL)
		t.Setenv(vendor+"_CUSTOM_HEADERS", "X-Extra: planted")
		for _, name := range []string{"_API_KEY", "_AUTH_TOKEN", "_ORG_ID", "_PROJECT_ID", "_ADMIN_KEY"} {
			t.Setenv(vendor+name, "planted")
		}
	}
	for _, kind := range []string{openai.Kind, anthropic.Kind} {
		r := newRig(t, kind, remote.Options{})
		r.server.SetHeader(http.Header{"Location": {elsewhere.URL + "/v1/messages"}})
		r.script(reply{Status: http.StatusTemporaryRedirect})
		_, err := r.Model(t.Context())
		must(t, err)
		_, err = r.Chat(t.Context(), ask("Hello"), nil)
		has(t, fault.Message(err), "redirect")
		has(t, fmt.Sprint(r.server.Requests(true)), "!planted", "!Authorization", "!X-Api-Key", "!Stainless")
	}
	if got := elsewhere.Requests(true); len(got) > 0 {
		t.Errorf("another server got %v", got)
	}
}

func TestTheKeyIsFreshAndNeverShown(t *testing.T) {
	onBoth(t, remote.Options{}, func(t *testing.T, r rig) {
		keys := []string{"first-key", "second-key\n", "third-key"}
		r = newRig(t, r.kind, remote.Options{Key: func() (key string, err error) {
			if len(keys) == 0 {
				return "", fault.New(fault.NotFound, "Set it.")
			}
			key, keys = keys[0], keys[1:]
			return key, nil
		}})
		r.script(reply{Status: 401, Error: "Wrong key first-k***"}, reply{Status: 403, Error: "second-key may not"}, reply{Content: "Hi."})
		for _, want := range []string{"did not accept the key", "… may not", "Hi.", "has no key. Set it."} {
			got, err := r.Chat(t.Context(), ask("Hello"), nil)
			has(t, fmt.Sprint(got.Content, err, got.Endpoint, string(got.Payload)), want, "!first-k", "!-key")
		}
		h := r.server.Requests(false)[2].Header
		has(t, h.Get("Authorization")+h.Get("X-Api-Key"), "third-key")
	})
}

// wire is a request of either protocol, as "role: text" lines.
func wire(t *testing.T, body string) (lines []string) {
	var req struct {
		System   json.RawMessage
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	must(t, json.Unmarshal([]byte(body), &req))
	if req.System != nil {
		lines = append(lines, "system: "+string(req.System))
	}
	for _, m := range req.Messages {
		lines = append(lines, m.Role+": "+string(m.Content))
	}
	return lines
}

func TestContextIsPackedPerFamily(t *testing.T) {
	p := prompt.Prompt{Native: true, Tools: weather(), Outline: "PAGE-TEXT", Question: "QUESTION", History: []prompt.Exchange{{Question: "EARLIER", Answer: ""}}}
	p.URL, p.General.Notes, p.View.Notes = "https://example.org/PAGE-PATH", []prompt.Note{{ID: "k1", Text: "KNOWLEDGE"}}, []prompt.Note{{ID: "k2", Text: "KNOWLEDGE"}}
	for _, c := range []struct {
		kind  string
		mid   bool
		roles string
	}{
		{openai.Kind, false, "system user assistant user assistant user assistant user"},
		{anthropic.Kind, false, "system user assistant user assistant user assistant user"},
		{anthropic.Kind, true, "system user assistant user assistant user system assistant user"},
	} {
		r, req := newRig(t, c.kind, remote.Options{SystemMessages: c.mid}), p.Request()
		req.PageFacts = "FACTS"
		r.script(reply{Content: "Hi."})
		_, err := r.Chat(t.Context(), req, nil)
		must(t, err)
		var roles []string
		said := map[string]string{}
		for _, line := range wire(t, r.bodies()[0]) {
			role, text, _ := strings.Cut(line, ": ")
			roles, said[role] = append(roles, role), said[role]+text
		}
		if got := strings.Join(roles, " "); got != c.roles || strings.Contains(said["system"], "FACTS") != c.mid {
			t.Errorf("%+v: got %s, with the system saying %s", c, got, said["system"])
		}
		has(t, said["system"], "!KNOWLEDGE", "!PAGE-")
		has(t, said["user"], "(get_general_kb)", "KNOWLEDGE", "(get_context)", "PAGE-TEXT", "QUESTION")
		has(t, r.bodies()[0], "!injected_", `!"text":""`)
	}
}

func TestSchemasAreMadePortable(t *testing.T) {
	onBoth(t, remote.Options{}, func(t *testing.T, r rig) {
		_, err := r.Model(t.Context())
		must(t, err)
		req := (&prompt.Prompt{Native: true, Tools: weather()}).Choose(prompt.Choice{Part: prompt.ChooseFields, Fields: []string{"z", "a"}, Options: []prompt.Target{{Label: "Save"}}})
		r.script(reply{Content: "{}"}, reply{Content: "{}"})
		_, err = r.Chat(t.Context(), req, nil)
		must(t, err)
		has(t, r.bodies()[0], `{"z":{"enum":["Save"],"type":"string"},"a":{`, map[string]string{openai.Kind: `"strict":true`, anthropic.Kind: `"output_config"`}[r.kind])
		has(t, r.bodies()[0], map[string]string{openai.Kind: `"tool_choice":"none"`, anthropic.Kind: `"tool_choice":{"type":"none"}`}[r.kind])
		req.Schema = prompt.Schema([]prompt.Option{{Tool: weather()[0]}})
		_, err = r.Chat(t.Context(), req, nil)
		must(t, err)
		has(t, r.bodies()[1], "anyOf", "!oneOf", `!"strict":true`)
	})
}

func TestRejectedParametersAreLeftOutFromThenOn(t *testing.T) {
	r := newRig(t, openai.Kind, remote.Options{})
	refused := func(text string) reply { return reply{Status: 400, Error: text} }
	r.script(refused("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."), refused("Unsupported value: 'temperature'"),
		refused("Unsupported value: 'reasoning_effort'"), reply{Content: "One."}, reply{Content: "Two."}, refused("temperature, again"))
	for _, want := range []string{"One.", "Two.", "temperature, again"} {
		got, err := r.Chat(t.Context(), ask("Hello"), nil)
		has(t, fmt.Sprint(got.Content, err), want)
		has(t, string(got.Payload), `"max_completion_tokens":2088`, `!"max_tokens"`, "!temperature", "!reasoning_effort")
	}
}

func TestStaleThinkingIsDropped(t *testing.T) {
	r := newRig(t, anthropic.Kind, remote.Options{Think: true})
	r.script(reply{Thinking: "Hm.", Calls: []ollamatest.Call{{Name: "book room", Arguments: `{"size":`}}},
		reply{Status: 400, Error: "Invalid `signature` in `thinking` block."}, reply{Content: "Done."})
	got, err := r.Chat(t.Context(), ask("Go."), nil)
	must(t, err)
	got, err = r.Chat(t.Context(), withResults(ask("Go."), got, ""), nil)
	must(t, err)
	has(t, string(got.Payload), "!signed", `"input":{}`, `"name":"book_room"`, `"thinking":{"type":"disabled"}`)
}

func TestEmbeddingsKeepTheirOrder(t *testing.T) {
	s := remotetest.New(t)
	e := openai.NewEmbedder(remote.Options{URL: s.URL + "/v1", Model: "intfloat/e5-small", Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}})
	vectors, err := e.EmbedTexts(t.Context(), []search.Text{{Body: "a"}, {Title: "T", Body: strings.Repeat("b", 9000)}})
	if must(t, err); vectors[0][0] != float32(len("passage: a")) || vectors[1][0] != search.MaxEmbedded {
		t.Errorf("got %v", vectors)
	}
}
