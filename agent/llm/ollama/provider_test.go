package ollama_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"lotse/agent/llm"
	"lotse/agent/llm/ollama"
	"lotse/agent/llm/ollama/ollamatest"
	"lotse/store/fault"
)

// scripted returns a provider for a model that has tools and can think.
func scripted(t *testing.T, o ollama.Options) (*ollama.Provider, *ollamatest.Server) {
	t.Helper()
	server := ollamatest.New(t, ollamatest.Model{Name: "gemma4:e4b", Tools: true, Thinking: true})
	o.URL, o.Model = server.URL, "gemma4:e4b"
	return provider(t, o), server
}

func provider(t *testing.T, o ollama.Options) *ollama.Provider {
	t.Helper()
	p, err := ollama.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func question(text string) llm.Request {
	return llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: text}}}
}

func wantFault(t *testing.T, err error, kind fault.Kind, phrases ...string) {
	t.Helper()
	if err == nil || fault.KindOf(err) != kind {
		t.Fatalf("got the error %v, want one of kind %s", err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(fault.Message(err), phrase) {
			t.Errorf("the message %q lacks %q", fault.Message(err), phrase)
		}
	}
}

func TestDefaultModelIsGemma4SizedToMemory(t *testing.T) {
	for memory, want := range map[uint64]string{0: "gemma4:e4b", 24 << 30: "gemma4:e4b", 31 << 30: "gemma4:26b", 256 << 30: "gemma4:26b"} {
		if got := ollama.DefaultModel(memory); got != want {
			t.Errorf("with %d GiB: got %s, want %s", memory>>30, got, want)
		}
	}
}

func TestNewRefusesBadOptions(t *testing.T) {
	for phrase, o := range map[string]ollama.Options{
		"not an http or https URL": {URL: "localhost:11434", Model: "m"},
		"Ollama's cloud":           {URL: "https://OLLAMA.com./", Model: "m"},
		"not a model name":         {Model: "two words"},
		`"" is not a model name`:   {},
		"positive number":          {Model: "m", Context: -1},
	} {
		_, err := ollama.New(o)
		wantFault(t, err, fault.Invalid, phrase)
	}
}

func TestCloudNamesAreRefusedUnsent(t *testing.T) {
	server := ollamatest.New(t)
	models := manage(t, server.URL)
	for _, name := range []string{"gemma4:cloud", "gemma4:31b-cloud", " gemma4:31B-CLOUD ", "gemma4:31b: cloud", "gemma4:31b-cloud:local", "a/b:cloud:LOCAL"} {
		_, err := ollama.New(ollama.Options{URL: server.URL, Model: name})
		wantFault(t, err, fault.Invalid, "cloud")
		wantFault(t, models.Pull(t.Context(), name, nil), fault.Invalid, "cloud")
	}
	if sent := server.Requests("/"); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
	provider(t, ollama.Options{URL: server.URL, Model: "word-cloud:7b"})
}

func TestModelIsWhatTheServerSays(t *testing.T) {
	server := ollamatest.New(t,
		ollamatest.Model{Name: "gemma4-in-name-only", Context: 8192},
		ollamatest.Model{Name: "capable:1b", Tools: true})
	for _, c := range []struct {
		options ollama.Options
		want    llm.Model
	}{
		{ollama.Options{Model: "gemma4-in-name-only"}, llm.Model{Name: "gemma4-in-name-only", Context: 8192}},
		{ollama.Options{Model: "Capable:1B:local"}, llm.Model{Name: "Capable:1B", Tools: true, Context: 16384}},
		{ollama.Options{Model: "capable:1b", Context: 32768}, llm.Model{Name: "capable:1b", Tools: true, Context: 32768}},
	} {
		c.options.URL, c.want.Provider = server.URL, "ollama"
		if got, err := provider(t, c.options).Model(t.Context()); err != nil || got != c.want {
			t.Errorf("got %+v, %v; want %+v", got, err, c.want)
		}
	}
}

func TestModelIsInspectedAgainOnlyWhenItChanges(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	for range 3 {
		if _, err := p.Model(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if shows := server.Requests("/api/show"); len(shows) != 1 {
		t.Errorf("inspected the model %d times", len(shows))
	}
	server.SetModels(ollamatest.Model{Name: "gemma4:e4b"})
	if m, err := p.Model(t.Context()); err != nil || m.Tools {
		t.Errorf("after the model lost its tools: %+v, %v", m, err)
	}
}

func TestModelSaysWhyItIsNotReadyAndRecovers(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	why := func() error {
		_, err := p.Model(t.Context())
		return err
	}
	server.SetDown(true)
	wantFault(t, why(), fault.Unavailable, "not reachable at "+server.URL, "ollama serve")
	server.SetDown(false)
	server.SetModels()
	wantFault(t, why(), fault.Unavailable, "`lotse model pull gemma4:e4b`")
	server.SetModels(ollamatest.Model{Name: "gemma4:e4b", Embedding: true})
	wantFault(t, why(), fault.Unavailable, "cannot hold a conversation")
	server.SetModels(ollamatest.Model{Name: "gemma4:e4b"})
	if err := why(); err != nil {
		t.Error(err)
	}
	server.Handle("/api/tags", http.NotFound)
	wantFault(t, why(), fault.Unavailable, "does not answer like a current Ollama")
}

func TestRemoteStubGetsNoPrompt(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	if _, err := p.Model(t.Context()); err != nil {
		t.Fatal(err)
	}
	// The model becomes a stub after it was checked. No reply is scripted, so the
	// server would fail the test if it took the request.
	server.SetModels(ollamatest.Model{Name: "gemma4:e4b", RemoteHost: "https://elsewhere.invalid"})
	_, err := p.Chat(t.Context(), question("Hello"), nil)
	wantFault(t, err, fault.Unavailable)

	_, err = p.Chat(t.Context(), question("Hello"), nil)
	wantFault(t, err, fault.Unavailable, "runs at https://elsewhere.invalid")
	if chats := server.Chats(); len(chats) != 1 {
		t.Errorf("sent %d chat requests, want none for a known stub", len(chats))
	}
}

func TestCloudEnabled(t *testing.T) {
	p, server := scripted(t, ollama.Options{})
	if enabled, err := p.CloudEnabled(t.Context()); enabled || err != nil {
		t.Errorf("with cloud off: %t, %v", enabled, err)
	}
	server.Handle("/api/status", lines(`{"cloud":{"disabled":false}}`))
	if enabled, err := p.CloudEnabled(t.Context()); !enabled || err != nil {
		t.Errorf("with cloud on: %t, %v", enabled, err)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	p, server := scripted(t, ollama.Options{Client: elsewhere.Client()})
	server.Handle("/api/chat", http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	_, err := p.Chat(t.Context(), question("Hello"), nil)
	wantFault(t, err, fault.Unavailable, "redirects to "+elsewhere.URL)
}

func TestCredentialsAreSentButNeverShown(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "m"})
	p := provider(t, ollama.Options{URL: strings.Replace(server.URL, "//", "//clerk:s3cret@", 1), Model: "m"})
	server.Handle("/api/chat", func(_ http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "clerk" || password != "s3cret" {
			t.Errorf("sent the credentials %q, %q", user, password)
		}
		panic(http.ErrAbortHandler)
	})
	reply, err := p.Chat(t.Context(), question("Hello"), nil)
	wantFault(t, err, fault.Unavailable)
	if reply.Endpoint != server.URL+"/api/chat" || strings.Contains(err.Error(), "clerk") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("endpoint %s, error %v", reply.Endpoint, err)
	}
}

// lines answers with a stream of JSON.
func lines(each ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(strings.Join(each, "\n")))
	}
}
