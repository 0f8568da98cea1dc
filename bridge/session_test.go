package bridge

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"lotse/agent/page"
	"lotse/store/history"
)

func TestHelloComesFirstAndInOurVersion(t *testing.T) {
	r := newRig(t)
	b := r.dial("app")
	b.send(ClientFrame{ID: 1, List: true})
	b.problem(1, CodeFrame, "hello")
	b.closed()

	b = r.dial("app")
	b.send(ClientFrame{ID: 1, Hello: &Hello{Version: Version + 1}})
	b.problem(1, CodeVersion, "Reload")
	b.closed()

	b = r.dial("app")
	b.send(ClientFrame{ID: 1, Hello: &Hello{Version: Version, Tab: "../x", Languages: []string{"de", strings.Repeat("x", 65), "en"}}})
	if b.welcomed(); b.Setup.Locale != "de,en" || !tabID.MatchString(b.Tab) {
		t.Errorf("got %+v", b.Welcome)
	}
}

func TestSocketWithNoHelloIsGivenUp(t *testing.T) {
	r := newRig(t, func(c *timing) { c.hello = 10 * time.Millisecond })
	if f, err := r.dial("app").read(); err == nil {
		t.Errorf("got %+v", f)
	}
}

func TestHeartbeat(t *testing.T) {
	r := newRig(t, func(c *timing) { c.heartbeat = 20 * time.Millisecond })
	b := r.dial("app").hello(Welcome{})
	for pings := 0; pings < 3; {
		if b.next().Ping {
			b.send(ClientFrame{Pong: true})
			pings++
		}
	}
}

func TestSilentSocketIsGivenUp(t *testing.T) {
	r := newRig(t, func(c *timing) { c.silence = 50 * time.Millisecond })
	b := r.dial("app").hello(Welcome{})
	for err := error(nil); err == nil; {
		_, err = b.read()
	}
	r.until("the tab is forgotten", func(b *Bridge) bool { return noSockets(b) && len(b.tabs) == 0 })
}

func TestBadFramesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	b := newRig(t).join(Welcome{})
	for text, id := range map[string]int{`not json`: 0, `[]`: 0, `{"id":4}`: 4, `{"ask":7,"id":5}`: 5, `{"id":6,"hello":{"version":1}}`: 6} {
		b.must(b.conn.Write(t.Context(), websocket.MessageText, []byte(text)))
		b.problem(id, CodeFrame, "Reload")
	}
	b.send(ClientFrame{ID: 7, Ask: &Ask{Question: strings.Repeat("a", MaxFrame)}})
	b.problem(7, CodeFrame, fmt.Sprint(MaxFrame), "shorter")

	rate := func(id, length int) {
		b.send(ClientFrame{ID: id, Rate: &Rate{Feedback: &history.Feedback{Comment: strings.Repeat("ü", length)}}})
	}
	rate(8, page.MaxComment+1)
	b.problem(8, "too_large", fmt.Sprint(page.MaxComment), "Shorten")
	rate(9, page.MaxComment)
	if f := b.next(); f.ID != 9 || f.Problem != nil {
		t.Errorf("a comment at the limit gave %+v", f.Problem)
	}
	b.send(ClientFrame{ID: 10, Open: "c1"})
	if f := b.next(); f.ID != 10 || f.Turns[0].Conversation != "c1" || f.Turns[0].Answer.Citations == nil {
		t.Errorf("got %+v", f)
	}
}

func TestFloodIsNamedBeforeTheSocketCloses(t *testing.T) {
	b := newRig(t).join(Welcome{})
	b.must(b.conn.Write(t.Context(), websocket.MessageText, make([]byte, maxDrain+1000)))
	b.problem(0, CodeFrame, fmt.Sprint(MaxFrame))
	b.closed()
}

func TestRequestsAreBounded(t *testing.T) {
	b := newRig(t).join(Welcome{})
	var call ServerFrame
	for id := range maxRequests {
		b.send(ClientFrame{ID: 10 + id, Read: &ReadRequest{Tool: page.GetPageOutline}})
		call = b.next()
	}
	b.send(ClientFrame{ID: 50, List: true})
	b.problem(50, "busy", fmt.Sprint(maxRequests))

	b.send(ClientFrame{ID: call.ID, Result: &Result{Reading: &page.Reading{Text: "outline"}}})
	if f := b.next(); f.ID != 10+maxRequests-1 || f.Text != "outline" {
		t.Errorf("got %+v", f)
	}
	b.owner()
}

func TestModelChangesAreSent(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	for _, state := range []page.ModelState{{Ready: true, Name: "m"}, {Name: "m"}} {
		r.setModel(state)
		if f := b.next(); f.Model == nil || *f.Model != state {
			t.Fatalf("got %+v, want %+v", f, state)
		}
	}
	if late := r.join(Welcome{}); late.Model.Name != "m" {
		t.Errorf("got %+v", late.Model)
	}
}

func TestOneWarmAtATimeAndOnlyTheLatestAfter(t *testing.T) {
	r := newRig(t)
	b := r.join(Welcome{})
	b.send(ClientFrame{Warm: &Warm{Conversation: "first"}})
	first := receive(r, r.warms)
	b.send(ClientFrame{Warm: &Warm{Conversation: "second"}})
	b.send(ClientFrame{Warm: &Warm{Conversation: "third"}})
	b.owner()
	close(first.finish)
	next := receive(r, r.warms)
	if next.Conversation != "third" {
		t.Errorf("the next warm-up was the %s", next.Conversation)
	}
	b.drop()
	receive(r, next.ctx.Done())
}
