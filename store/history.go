package store

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/history"
)

// exportedTurn is what the user was shown. A model's calls are left out, since they hold hints.
type exportedTurn struct {
	Question string            `json:"question"`
	URL      string            `json:"url,omitempty"`
	Locale   string            `json:"locale"`
	Started  time.Time         `json:"started"`
	Status   history.Status    `json:"status"`
	Answer   history.Answer    `json:"answer"`
	Reviews  []history.Review  `json:"reviews,omitempty"`
	Feedback *history.Feedback `json:"feedback,omitempty"`
}

type exportedConversation struct {
	history.Conversation
	Turns []exportedTurn `json:"turns"`
}

// ExportHistory returns as JSON all the principal's conversations, runs and notes in a domain.
func (s *Store) ExportHistory(p account.Principal, domain string) ([]byte, error) {
	if _, err := s.Catalog(p, domain); err != nil {
		return nil, err
	}
	export := struct {
		Domain        string                 `json:"domain"`
		Exported      time.Time              `json:"exported"`
		Conversations []exportedConversation `json:"conversations"`
		Runs          []history.Run          `json:"runs"`
		MyContext     history.MyContext      `json:"my_context"`
	}{domain, time.Now().UTC(), []exportedConversation{}, []history.Run{}, history.MyContext{}}
	list, err := s.conversations(p, domain, -1)
	for i := 0; i < len(list) && err == nil; i++ {
		var turns []history.Turn
		turns, err = s.Turns(p, domain, list[i].ID)
		c := exportedConversation{Conversation: list[i]}
		for _, t := range turns {
			for j := range t.Reviews {
				// These two are for the model and the author.
				t.Reviews[j].Name, t.Reviews[j].Failure = "", ""
			}
			c.Turns = append(c.Turns, exportedTurn{t.Question, t.URL, t.Locale, t.Started, t.Status, t.Answer, t.Reviews, t.Feedback})
		}
		export.Conversations = append(export.Conversations, c)
	}
	v, leave := s.visits.enter(p, domain, false)
	for _, r := range v.runs {
		err = errors.Join(err, appendDecoded(&export.Runs, r.data))
	}
	leave()
	err = errors.Join(err, s.view(func(tx *bolt.Tx) error {
		runs, err := scope{Owner: p.Owner(), Domain: domain}.runs(tx)
		for _, r := range runs {
			export.Runs = append(export.Runs, r.Run)
		}
		return err
	}))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(export.Runs, func(a, b history.Run) int { return b.Started.Compare(a.Started) })
	if export.MyContext, err = s.MyContext(p, domain); err != nil {
		return nil, err
	}
	if err := s.Audit(p, audit.Event{Action: "export_history", Domain: domain}); err != nil {
		return nil, err
	}
	return json.MarshalIndent(export, "", "  ")
}

// DeleteHistory removes one of the actor's conversations with its runs, or with
// none all their conversations and runs in the domain. Scrub takes the bytes later.
func (s *Store) DeleteHistory(actor account.Principal, domain, conversation string) error {
	if _, err := s.Catalog(actor, domain); err != nil {
		return err
	}
	v, leave := s.visits.enter(actor, domain, false)
	defer leave()
	err := s.write(actor, "delete_history", func(w writer) error {
		if conversation != "" && v.conversation(conversation) == nil {
			if _, err := ownConversation(w.Tx, actor, domain, conversation); err != nil {
				return err
			}
		}
		if err := mayDelete(w.Tx); err != nil {
			return err
		}
		var removed Erased
		var listed []scope
		for _, sc := range append(v.copies(domain, conversation), scope{Owner: actor.Owner(), Domain: domain, Conversation: conversation}) {
			before := removed.Conversations + removed.Runs
			if err := w.remove(sc, &removed); err != nil {
				return err
			}
			if removed.Conversations+removed.Runs > before {
				listed = append(listed, sc)
			}
		}
		if listed == nil {
			return nil
		}
		if err := w.audit(audit.Event{Action: "delete_history", Domain: domain}); err != nil {
			return err
		}
		return s.listErased(w, listed)
	})
	if err == nil {
		v.conversations = slices.DeleteFunc(v.conversations, func(c *heldConversation) bool { return conversation == "" || c.ID == conversation })
		v.runs = slices.DeleteFunc(v.runs, func(r *heldRun) bool { return conversation == "" || r.conversation == conversation })
	}
	return err
}
