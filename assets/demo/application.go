package demo

import (
	"slices"
	"strings"
	"time"
)

type status string

const (
	received status = "received"
	inReview status = "review"
	onHold   status = "hold"
	granted  status = "granted"
	refused  status = "refused"
)

func statuses() []status { return []status{received, inReview, onHold, granted, refused} }

// choices are the values of a field that is picked from a list. The first is preselected, but for type.
func choices(field string) []string {
	return map[string][]string{
		"kind":      {"company", "person", "charity"},
		"type":      {"building", "cafe", "event", "sign", "tree"},
		"procedure": {"standard", "express"},
		"channel":   {"counter", "post", "online"},
		"deputy":    {"none", "north", "south"},
	}[field]
}

// request is what the clerk enters for a new application.
type request struct {
	Applicant   string `json:"applicant"`
	Email       string `json:"email"`
	Kind        string `json:"kind"`
	Charity     string `json:"charity,omitempty"`
	Type        string `json:"type"`
	Address     string `json:"address"`
	Cost        int    `json:"cost,omitempty"`
	Guests      int    `json:"guests,omitempty"`
	Description string `json:"description,omitempty"`
	Procedure   string `json:"procedure"`
	Channel     string `json:"channel"`
}

// check trims the request, fills in defaults, drops what its kind and type have no use for, and validates the rest.
func (q *request) check() error {
	f := faults{}
	f.text("applicant", &q.Applicant, true, maxLine)
	f.email("email", &q.Email)
	f.choice("kind", &q.Kind)
	f.text("type", &q.Type, true, maxLine)
	f.choice("type", &q.Type)
	f.text("address", &q.Address, true, maxLine)
	f.text("description", &q.Description, false, maxNote)
	f.choice("procedure", &q.Procedure)
	f.choice("channel", &q.Channel)
	if q.Kind == "charity" {
		f.text("charity", &q.Charity, true, maxLine)
	} else {
		q.Charity = ""
	}
	f.amount("cost", &q.Cost, q.Type == "building")
	f.amount("guests", &q.Guests, q.Type == "event")
	if q.Type == "building" && q.Procedure == "express" {
		f["procedure"] = "express"
	}
	return f.err()
}

type application struct {
	ID string `json:"id"`
	request
	Status   status    `json:"status"`
	Received time.Time `json:"received"`
	// History is newest first.
	History []change `json:"history"`
}

type change struct {
	Status status    `json:"status"`
	Note   string    `json:"note,omitempty"`
	Time   time.Time `json:"time"`
}

// CanBecome says whether the workflow allows a change to that status.
func (a application) CanBecome(next status) bool {
	return slices.Contains(map[status][]status{
		received: {inReview, onHold},
		inReview: {onHold, granted, refused},
		onHold:   {inReview, refused},
	}[a.Status], next)
}

// record makes a new History, so that copies of the application handed out earlier stay as they were.
func (a *application) record(c change) {
	a.Status = c.Status
	a.History = append([]change{c}, a.History...)
}

// filter narrows the list. An empty field matches everything.
type filter struct {
	Query  string
	Type   string
	Status status
}

// Matches says whether the application passes the filter.
func (f filter) Matches(a application) bool {
	return (f.Type == "" || f.Type == a.Type) && (f.Status == "" || f.Status == a.Status) &&
		holdsWords(a.ID+" "+a.Applicant+" "+a.Address, f.Query)
}

func holdsWords(text, query string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
