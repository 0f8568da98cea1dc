//go:build unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const (
	mockModel  = "scripted:1b"
	mockAnswer = "A parking permit costs 42 euros a year."
	// stallWord in a question makes the model fall silent in mid-answer.
	stallWord = "dawdle"
	// failWord in a question makes the model fail to load.
	failWord = "gigantic"
)

// mockOllama has one model, which always says the same.
type mockOllama struct {
	*httptest.Server
	t *testing.T
	// stalled and released mark the two ends of a reply that stalls.
	stalled, released chan struct{}
}

func newMockOllama(t *testing.T) *mockOllama {
	m := &mockOllama{t: t, stalled: make(chan struct{}, 8), released: make(chan struct{}, 8)}
	mux := http.NewServeMux()
	for path, body := range map[string]string{
		"/api/version": `{"version":"0.40.4"}`,
		"/api/status":  `{"cloud":{"disabled":false}}`,
		"/api/ps":      `{"models":[]}`,
		"/api/show":    `{"capabilities":["completion","tools"]}`,
		"/api/tags":    `{"models":[{"name":"` + mockModel + `","digest":"d","size":2000000000,"details":{"parameter_size":"1B\u001b[2J"}}]}`,
		"/api/pull": `{"status":"pulling layer","total":2000000}
{"status":"pulling layer","total":2000000,"completed":1000000}
{"status":"pulling layer","total":2000000,"completed":1000001}
{"status":"pulling layer","total":2000000,"completed":2000000}
{"status":"success"}`,
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, body) })
	}
	mux.HandleFunc("/api/chat", m.chat)
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *mockOllama) chat(w http.ResponseWriter, r *http.Request) {
	prompt, _ := io.ReadAll(r.Body)
	if strings.Contains(string(prompt), failWord) {
		http.Error(w, `{"error":"model requires more system memory"}`, http.StatusInternalServerError)
		return
	}
	fmt.Fprintf(w, `{"message":{"role":"assistant","content":%q}}`+"\n", mockAnswer)
	if strings.Contains(string(prompt), stallWord) {
		w.(http.Flusher).Flush()
		m.stalled <- struct{}{}
		<-r.Context().Done()
		m.released <- struct{}{}
		return
	}
	fmt.Fprintln(w, `{"message":{"role":"assistant"},"done":true,"done_reason":"stop"}`)
}

func (m *mockOllama) await(c <-chan struct{}) {
	m.t.Helper()
	select {
	case <-c:
	case <-time.After(patience):
		m.t.Fatal("the model's request did not begin, or did not end")
	}
}
