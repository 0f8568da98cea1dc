//go:build unix

package cli

import (
	"compress/gzip"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/ollama/ollama/api"

	"lotse/agent/llm/ollama/ollamatest"
	"lotse/assets"
	"lotse/bridge"
	"lotse/store/history"
	"lotse/ui/control"
)

func TestRoutesUnderABasePath(t *testing.T) {
	s := newSite(t)
	s.write("lotse.yaml", "base_path: /help\nlog_format: json\n")
	p := s.serve("demo", "--config", "lotse.yaml", "--model", "absent")
	p.prints(p.url + "/help/demo/")
	chunks, err := fs.Glob(assets.Dist(), "*-*.js")
	s.must(err)

	for _, c := range []struct {
		path   string
		status int
		words  []string
	}{
		{"/help/healthz", 200, []string{`"up"`, "nosniff", "frame-ancestors 'none'"}},
		{"/help/readyz", 200, []string{`"state":"unavailable"`, `"absent"`, "!" + s.ollama.URL}},
		{"/help/", 302, []string{"Location: /help/demo/"}},
		{"/help/demo/", 200, []string{"text/html", "embed.js"}},
		{"/help/embed.js?domain=demo", 200, []string{"text/javascript", "max-age=60", "!Content-Encoding"}},
		{"/help/assets/" + chunks[0], 200, []string{"immutable", "Access-Control-Allow-Origin: *"}},
		{"/help/assets/embed.js", 404, []string{"!immutable"}},
		{"/help/assets/", 404, nil},
		{"/help/api/v1/domains", 401, []string{"application/json", "unauthenticated", "!demo"}},
		{"/help/api/v1/domains/demo", 401, nil},
		{"/help/bridge?domain=demo", 426, []string{`"upgrade"`}},
		{"/help/bridge?domain=nope", 404, []string{`"domain"`, "!demo"}},
		{"/healthz", 404, []string{"/help/embed.js"}},
	} {
		response := p.get(c.path, "Origin", p.url)
		if response.StatusCode != c.status {
			t.Errorf("%s: got %s, want %d", c.path, response.Status, c.status)
		}
		var header strings.Builder
		s.must(response.Header.Write(&header))
		s.contains(header.String()+response.body, c.words...)
	}

	plain := p.get("/help/embed.js", "Accept-Encoding", "gzip;q=0").body
	zipped := p.get("/help/embed.js", "Accept-Encoding", "br, gzip")
	unzip, err := gzip.NewReader(strings.NewReader(zipped.body))
	s.must(err)
	if text, err := io.ReadAll(unzip); err != nil || string(text) != plain {
		t.Errorf("the compressed script differs (%v)", err)
	}
	if again := p.get("/help/embed.js", "Accept-Encoding", "gzip", "If-None-Match", zipped.Header.Get("ETag")); again.StatusCode != http.StatusNotModified {
		t.Errorf("revalidation gave %s", again.Status)
	}
	p.await(&p.stderr, `"level":"WARN".*lotse model pull absent`)
	p.await(&p.stderr, `"level":"WARN".*OLLAMA_NO_CLOUD`)
}

func TestFolderAndPortHaveOneOwner(t *testing.T) {
	s := newSite(t)
	s.data = filepath.Join(s.dir, strings.Repeat("deep", 30), "data")
	p := s.serve("serve", "--model", "none")
	if response := p.get("/demo/"); response.StatusCode != http.StatusNotFound {
		t.Errorf("serve has a demo: %s", response.Status)
	}
	s.contains(p.get("/readyz").body, `"status":"ready"`, `"state":"none"`)
	s.run(1, "serve").notes(s.data, "already running", "--data")
	s.run(1, "serve", "--data", "other", "--listen", strings.TrimPrefix(p.url, "http://")).notes("already in use", "--listen")

	socket := filepath.Join(s.data, control.Name)
	info, err := os.Stat(socket)
	s.must(err)
	if info.Mode() != fs.ModeSocket|0o600 {
		t.Errorf("the socket's mode is %s", info.Mode())
	}
	<-p.signal(syscall.SIGKILL).exited
	s.run(0, "apply", "content")
	p = s.serve("serve")
	s.run(0, "search", "--domain", "town", "dog").prints("[dogs]")
	p.signal(syscall.SIGTERM).exits(0)
	if _, err := os.Stat(socket); err == nil {
		t.Error("the socket was left behind")
	}
}

// panel is a browser's end of the socket. Its page cannot be read.
type panel struct {
	*site
	conn *websocket.Conn
}

func (p *process) panel(origin, token string) (panel, *bridge.Welcome) {
	p.Helper()
	conn, _, err := websocket.Dial(p.Context(), p.url+"/bridge?domain=town", &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it.
	p.must(err)
	p.Cleanup(func() { _ = conn.CloseNow() })
	b := panel{p.site, conn}
	b.send(bridge.ClientFrame{Hello: &bridge.Hello{Version: bridge.Version, Token: token}})
	return b, b.until(func(f bridge.ServerFrame) bool { return f.Welcome != nil }).Welcome
}

func (b panel) send(f bridge.ClientFrame) {
	b.Helper()
	b.must(wsjson.Write(b.Context(), b.conn, f))
}

func (b panel) until(wanted func(bridge.ServerFrame) bool) bridge.ServerFrame {
	b.Helper()
	for {
		var f bridge.ServerFrame
		b.must(wsjson.Read(b.Context(), b.conn, &f))
		switch {
		case f.Problem != nil:
			b.Fatalf("got %+v", f.Problem)
		case f.Call != nil:
			b.send(bridge.ClientFrame{ID: f.ID, Result: &bridge.Result{Error: "no page"}})
		case wanted(f):
			return f
		}
	}
}

func isDone(f bridge.ServerFrame) bool { return f.Event != nil && f.Event.Done != nil }

func TestPanelGetsTheModelOnceItIsPulled(t *testing.T) {
	s := newSite(t)
	ollama := ollamatest.New(t)
	ollama.Respond(func(api.ChatRequest) ollamatest.Reply { return ollamatest.Reply{Content: mockAnswer} })
	s.run(0, "apply", "content")
	p := s.serve("serve", "--ollama", ollama.URL)
	b, welcome := p.panel("https://town.example.org", "")
	withoutModel := func() bool {
		b.send(bridge.ClientFrame{ID: 1, Ask: &bridge.Ask{Question: question}})
		answer := b.until(isDone).Event.Done.Answer
		s.contains(answer.Text, "42 euros")
		return slices.Contains(answer.Notices, history.NoticeNoModel)
	}
	if welcome.Model.Ready || !withoutModel() {
		t.Fatal("a missing model was not labelled")
	}

	s.run(0, "model", "pull", "--ollama", ollama.URL)
	b.until(func(f bridge.ServerFrame) bool { return f.Model != nil && f.Model.Ready })
	if withoutModel() || len(ollama.Chats()) == 0 {
		t.Error("the model took no part after it was pulled")
	}
	s.contains(p.get("/readyz").body, `"state":"ready"`)
}

func TestConversationSurvivesARestart(t *testing.T) {
	const origin = "https://staging.example.org"
	s := newSite(t)
	p := s.serve("serve", "--log-level", "debug")
	s.env = append(s.env, "TOWN_ORIGIN="+origin)
	s.run(0, "apply", "content")

	b, welcome := p.panel(origin, "")
	b.send(bridge.ClientFrame{ID: 1, Ask: &bridge.Ask{Question: question}})
	first := b.until(isDone).Event.Done
	b.send(bridge.ClientFrame{ID: 2, Ask: &bridge.Ask{Conversation: first.Conversation, Question: question + " " + stallWord}})
	b.until(func(f bridge.ServerFrame) bool { return f.Event != nil && f.Event.Text != nil })
	p.signal(syscall.SIGTERM)
	if cut := b.until(isDone).Event.Done; cut.Cause != history.CauseShutdown {
		t.Errorf("got %s, %s", cut.Status, cut.Cause)
	}
	if _, _, err := b.conn.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusGoingAway {
		t.Errorf("the socket ended with %v", err)
	}
	p.exits(0).notes("the model is ready", "!"+welcome.Token, "!parking permit", "!"+stallWord, "!level=ERROR")

	b, again := s.serve("serve").panel(origin, welcome.Token)
	b.send(bridge.ClientFrame{ID: 3, Open: first.Conversation})
	turns := b.until(func(f bridge.ServerFrame) bool { return f.ID == 3 }).Turns
	if again.Token != welcome.Token || len(turns) != 2 {
		t.Fatalf("the same token: %v; %d turns", again.Token == welcome.Token, len(turns))
	}
	// A turn that was only found at the next start would have lost what it had said.
	if turns[0].Answer.Mode != history.ModeDocumented || turns[1].Cause != history.CauseShutdown || len(turns[1].Trail) == 0 {
		t.Errorf("got %+v", turns)
	}
}
