package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"lotse/agent"
	"lotse/agent/page"
	"lotse/installer/config"
	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
	"lotse/ui/reply"
)

// AskRequest is one turn with no page, in a conversation of its own.
type AskRequest struct {
	Question string `json:"question"`
	Locale   string `json:"locale,omitempty"`
}

// AskReply is the turn as it was stored.
type AskReply struct {
	Turn page.Turn `json:"turn"`
	// ModelTrouble says why no model took part, or why it broke off, with the remedy.
	ModelTrouble string `json:"model_trouble,omitempty"`
}

// SearchRequest looks for passages. A blank Query finds none.
type SearchRequest struct {
	Query  string `json:"query"`
	Locale string `json:"locale,omitempty"`
	Limit  int    `json:"limit"`
}

// SearchReply holds the hits, best first. Hits is never null.
type SearchReply struct {
	Query string `json:"query"`
	Hits  []Hit  `json:"hits"`
}

// Hit is a passage.
type Hit struct {
	// Source is the Knowledge id, or the file's name.
	Source  string `json:"source"`
	Title   string `json:"title"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
	Locale  string `json:"locale,omitempty"`
	File    bool   `json:"file,omitempty"`
	Page    int    `json:"page,omitempty"`
}

func (h handlers) request(r *http.Request, locale string) agent.Request {
	request := agent.Request{Principal: h.principal(r), Domain: r.PathValue("domain")}
	if locale != "" {
		request.Languages = []string{locale}
	}
	return request
}

func (h handlers) ask(w http.ResponseWriter, r *http.Request) error {
	var request AskRequest
	if err := decode(w, r, maxRequest, &request); err != nil {
		return err
	}
	ctx, release := turnContext(r.Context())
	defer release()
	turn, err := h.Agent.Ask(ctx, h.request(r, request.Locale), request.Question, func(page.Event) {})
	if err != nil {
		return err
	}
	answer := AskReply{Turn: turn}
	if turn.Cause == history.CauseModelFailed || slices.Contains(turn.Answer.Notices, history.NoticeNoModel) {
		answer.ModelTrouble = h.modelTrouble(ctx, h.principal(r), r.PathValue("domain"), turn)
	}
	return reply.JSON(w, answer)
}

// modelTrouble looks at the turn's own record first: a model that is installed
// counts as ready, though it may fail to load.
func (h handlers) modelTrouble(ctx context.Context, p account.Principal, domain string, turn page.Turn) string {
	stored, _ := h.Store.Turns(p, domain, turn.Conversation) // The answer stands without its explanation.
	for _, t := range stored {
		if n := len(t.Calls); t.ID == turn.ID && n > 0 && t.Calls[n-1].Error != "" {
			return t.Calls[n-1].Error
		}
	}
	if _, err := h.Agent.Model(ctx, domain); err != nil {
		return err.Error()
	}
	return ""
}

// turnContext ends with the request, and always with a history.Cause: the
// server's own at a shutdown, and otherwise the caller has stopped.
func turnContext(request context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(request))
	stop := context.AfterFunc(request, func() {
		cause, ok := errors.AsType[history.Cause](context.Cause(request))
		if !ok {
			cause = history.CauseStopped
		}
		cancel(cause)
	})
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

func (h handlers) search(w http.ResponseWriter, r *http.Request) error {
	var request SearchRequest
	if err := decode(w, r, maxRequest, &request); err != nil {
		return err
	}
	if request.Limit < 1 || request.Limit > config.MaxLimit {
		return fault.New(fault.Invalid, "A limit of %d will not do. Ask for 1 to %d hits.", request.Limit, config.MaxLimit)
	}
	if utf8.RuneCountInString(request.Query) > page.MaxQuestion {
		return fault.New(fault.TooLarge, "The query is longer than the limit of %d characters. Shorten it.", page.MaxQuestion)
	}
	found := SearchReply{Query: request.Query, Hits: []Hit{}}
	if strings.TrimSpace(request.Query) == "" {
		if _, err := h.Store.Catalog(h.principal(r), r.PathValue("domain")); err != nil {
			return err
		}
		return reply.JSON(w, found)
	}
	passages, err := h.Agent.Search(r.Context(), h.request(r, request.Locale), request.Query, request.Limit)
	if err != nil {
		return err
	}
	for _, p := range passages {
		found.Hits = append(found.Hits, Hit{Source: p.Source, Title: p.Title, Section: p.Section, Text: p.Text, Locale: p.Locale, File: p.File, Page: p.Page})
	}
	return reply.JSON(w, found)
}
