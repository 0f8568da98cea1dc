package demo

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// register is the desk's data. It is bounded, since anybody who reaches the demo may write to it.
type register struct {
	mu sync.Mutex
	// applications is newest first.
	applications []application
	lastNumber   int
	settings     settings
}

type settings struct {
	Name   string `json:"name"`
	Deputy string `json:"deputy"`
	Notify bool   `json:"notify"`
}

func (r *register) list(f filter) []application {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := []application{}
	for _, a := range r.applications {
		if f.Matches(a) {
			found = append(found, a)
		}
	}
	return found
}

// index needs the lock.
func (r *register) index(id string) int {
	return slices.IndexFunc(r.applications, func(a application) bool { return a.ID == id })
}

func (r *register) get(id string) (application, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.index(id)
	if i < 0 {
		return application{}, notFound()
	}
	return r.applications[i], nil
}

func (r *register) add(q request, now time.Time) (application, error) {
	if err := q.check(); err != nil {
		return application{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.applications) >= maxApplications {
		return application{}, &refusal{status: http.StatusConflict, code: "full"}
	}
	return *r.insert(q, now), nil
}

// insert needs the lock, and its result is good only while that is held.
func (r *register) insert(q request, now time.Time) *application {
	r.lastNumber++
	a := application{ID: fmt.Sprintf("AW-%d", r.lastNumber), request: q, Received: now}
	a.record(change{Status: received, Time: now})
	r.applications = slices.Insert(r.applications, 0, a)
	return &r.applications[0]
}

func (r *register) advance(id string, c change) (application, error) {
	f := faults{}
	f.text("note", &c.Note, c.Status == onHold || c.Status == refused, maxNote)
	if !slices.Contains(statuses(), c.Status) {
		f["status"] = "choice"
	}
	if err := f.err(); err != nil {
		return application{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.index(id)
	if i < 0 {
		return application{}, notFound()
	}
	a := &r.applications[i]
	if !a.CanBecome(c.Status) {
		return application{}, &refusal{status: http.StatusConflict, code: "transition"}
	}
	// Every loop in the workflow passes through a hold, so this bounds the history and still lets a case end.
	if c.Status == onHold && len(a.History) >= maxHistory {
		return application{}, &refusal{status: http.StatusConflict, code: "history"}
	}
	a.record(c)
	return *a, nil
}

func (r *register) remove(id string) (application, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.index(id)
	if i < 0 {
		return application{}, notFound()
	}
	a := r.applications[i]
	r.applications = slices.Delete(r.applications, i, i+1)
	return a, nil
}

func (r *register) currentSettings() settings {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settings
}

func (r *register) saveSettings(s settings) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.settings = s
}
