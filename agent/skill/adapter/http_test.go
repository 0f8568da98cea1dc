package adapter

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"lotse/store/fault"
)

func TestHostsAreClosedByDefault(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[]") })
	_, port, _ := strings.Cut(s.address(), ":")
	tool := toolOf(t, `effect: read, runtime_spec: {kind: http, url: "`+s.URL+`"}`)
	none, log := setOf()
	for _, set := range []*Set{{}, none} {
		holds(t, send(t, set, tool, `{}`), "failed", "nothing was sent", "!"+port)
	}
	holds(t, log, "tool_hosts", port)
	holds(t, Explain(none.Usable(tool, user())), "tool_hosts")

	named, log := setOf("crm.test:" + port)
	holds(t, send(t, named, toolOf(t, `runtime_spec: {kind: http, url: "http://crm.test:`+port+`"}`), `{}`), "has not allowed", "Nothing was sent", "!crm.test", "!127.0.0.1")
	holds(t, log, "tool_networks")
	if got := s.requests(""); got != nil {
		t.Fatal(got)
	}
	allowed, _ := setOf(s.address())
	holds(t, send(t, allowed, tool, `{}`), "[]")
}

func TestASecretGoesOnlyToItsHost(t *testing.T) {
	answer := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"arrived":true}`) }
	other, stranger := serve(t, answer), serve(t, answer)
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/end" {
			answer(w, r)
			return
		}
		http.Redirect(w, r, strings.ReplaceAll(r.FormValue("to"), "ECHO", url.QueryEscape(r.Header.Get("X-Key"))), http.StatusTemporaryRedirect)
	})
	set, _ := setOf(home.address(), other.address())
	call := func(spec, to string) string {
		return send(t, set, toolOf(t, `effect: read, runtime_spec: {kind: http, url: "`+home.URL+`/?to={a}", headers: {X-Key: "{secret:key}", X-User: "{user:name}"}`+spec+`}`), `{"a":"`+to+`"}`)
	}
	holds(t, call("", "/end"), "arrived")
	holds(t, home.requests("GET /end"), secret, "erika")
	holds(t, call("", other.URL+"/there"), "arrived")
	holds(t, call("", other.URL+"/?k=ECHO"), "failed")
	holds(t, call(`, query: {u: "{user:name}"}`, other.URL), "failed")
	holds(t, call(`, method: POST, body: {k: "{secret:key}"}`, other.URL), "failed")
	holds(t, call("", stranger.URL), "has not allowed")
	holds(t, call("", "file:///x"), "may not be called")
	holds(t, call("", "?to="), "failed")
	holds(t, send(t, set, toolOf(t, `runtime_spec: {kind: http, url: "`+other.URL+`", headers: {X-Key: "{secret:key}"}}`), `{}`), "not set up", "!key")
	if got := other.requests(""); len(got) != 1 || stranger.requests("") != nil {
		t.Fatal(got, stranger.requests(""))
	}
	holds(t, other.requests(""), "/there", "!s3cr", "!erika", "!Referer")
}

func TestAnEchoedSecretIsRemoved(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		key := r.FormValue("k")
		switch r.URL.Path {
		case "/json":
			fmt.Fprintf(w, `{%q:%q,"escaped":"\u0073%s,"url":%q}`, key, "is "+key, encode(key)[2:], r.RequestURI)
		case "/text":
			fmt.Fprint(w, "was ", key, " ", base64.StdEncoding.EncodeToString([]byte("a:"+key)))
		case "/edge":
			fmt.Fprint(w, strings.Repeat("x", MaxResult-8), key, "and more")
		case "/page":
			w.WriteHeader(http.StatusBadGateway)
			fmt.Fprint(w, "<html><p>", html.EscapeString(key))
		case "/garbled":
			conn, _, _ := w.(http.Hijacker).Hijack()
			fmt.Fprint(conn, r.RequestURI, "\r\n\r\n")
			conn.Close()
		}
	})
	set, log := setOf(s.address())
	for _, path := range []string{"json", "text", "edge", "page", "garbled"} {
		call, err := set.Prepare(toolOf(t, `effect: read, runtime_spec: {kind: http, url: "`+s.URL+`/`+path+`?k={secret:key}"}`), user(), nil)
		if err != nil {
			t.Fatal(err)
		}
		text, err := call.Send(t.Context())
		holds(t, fmt.Sprint(text, Explain(err), log), "[remov", "!s3cr", "!Value", "!"+base64.StdEncoding.EncodeToString([]byte("a:" + secret))[4:20])
	}
}

func TestAWriteIsSentOnce(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/drop":
			panic(http.ErrAbortHandler)
		case "/moved":
			http.Redirect(w, r, "/again", http.StatusTemporaryRedirect)
		case "/done":
			http.Redirect(w, r, "/again", http.StatusSeeOther)
		case "/busy":
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	set, _ := setOf(s.address())
	// net/http replays a GET, and any request with this header, when a connection that it has reused breaks.
	for _, method := range []string{"GET", "POST"} {
		tool := toolOf(t, `effect: write, runtime_spec: {kind: http, method: `+method+`, url: "`+s.URL+`/{a}", headers: {Idempotency-Key: k}}`)
		for path, want := range map[string]string{"drop": "not known whether", "moved": "not known whether", "busy": "not known whether", "done": "took the request"} {
			holds(t, send(t, set, tool, `{"a":"warm"}`), "!failed")
			holds(t, send(t, set, tool, `{"a":"`+path+`"}`), want)
			if got := s.requests(method + " /" + path); len(got) != 1 || s.requests("/again") != nil {
				t.Error(got)
			}
		}
		call, _ := set.Prepare(tool, user(), argsOf(t, `{"a":"twice"}`))
		_, first := call.Send(t.Context())
		if _, second := call.Send(t.Context()); first != nil || fault.KindOf(second) != fault.Conflict || len(s.requests(method+" /twice")) != 1 {
			t.Error(first, second)
		}
	}
}

func TestSlowAndEndlessReplies(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/trickle":
			fmt.Fprint(w, "[1,")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/silent":
			<-r.Context().Done()
		case "/bomb":
			w.Header().Set("Content-Encoding", "gzip")
			z := gzip.NewWriter(w)
			_, err := fmt.Fprint(z, "[")
			for rows := strings.Repeat(`{"id":1,"text":"`+strings.Repeat("x", 2000)+`"},`, 100); err == nil; err = z.Flush() {
				fmt.Fprint(z, rows)
			}
		}
	})
	set, _ := setOf(s.address())
	tool := toolOf(t, `effect: read, runtime_spec: {kind: http, url: "`+s.URL+`/{a}", pick: [id]}`)
	holds(t, send(t, set, tool, `{"a":"bomb"}`), `[{"id":1},`, "more, not shown", "only its beginning was read", "!xx")
	set.Timeout = 50 * time.Millisecond
	holds(t, send(t, set, tool, `{"a":"silent"}`), "did not answer within 50ms")
	holds(t, send(t, set, tool, `{"a":"trickle"}`), "did not answer within 50ms")
	set.Timeout = 0
	set.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("127.0.0.1 is down") }
	holds(t, send(t, set, tool, `{}`), "could not be reached. Nothing was sent", "!127.0.0.1")
}
