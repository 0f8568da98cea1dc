package demo

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"time"
	"unicode/utf8"
)

// problem is the body of a refusal, in the caller's language.
type problem struct {
	Code    string            `json:"code"`
	Message string            `json:"message"`
	Fields  map[string]string `json:"fields,omitempty"`
}

// api answers with the handler's value as JSON, or with its error as a problem.
func (d *desk) api(success int, handle func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		code := success
		body, err := handle(r)
		if err != nil {
			why := &refusal{status: http.StatusInternalServerError, code: "failed"}
			errors.As(err, &why)
			t := d.texts[chooseLanguage(r)]
			p := problem{Code: why.code, Message: t["error."+why.code], Fields: map[string]string{}}
			for field, fault := range why.faults {
				p.Fields[field] = t["error."+fault]
			}
			code, body = why.status, p
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(body) // It fails only when the caller has gone.
	})
}

// decode insists on the JSON media type, which a form on another site cannot send.
func decode(r *http.Request, into any) error {
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		return &refusal{status: http.StatusUnsupportedMediaType, code: "json"}
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &refusal{status: http.StatusRequestEntityTooLarge, code: "large"}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && (mismatch.Field == "cost" || mismatch.Field == "guests") {
		return faults{mismatch.Field: "amount"}.err()
	}
	return &refusal{status: http.StatusBadRequest, code: "json"}
}

func readFilter(r *http.Request) filter {
	q := r.URL.Query()
	return filter{Query: q.Get("q"), Type: q.Get("type"), Status: status(q.Get("status"))}
}

func (d *desk) listApplications(r *http.Request) (any, error) {
	return d.register.list(readFilter(r)), nil
}

func (d *desk) getApplication(r *http.Request) (any, error) {
	return d.register.get(r.PathValue("id"))
}

func (d *desk) deleteApplication(r *http.Request) (any, error) {
	return d.register.remove(r.PathValue("id"))
}

func (d *desk) createApplication(r *http.Request) (any, error) {
	var q request
	if err := decode(r, &q); err != nil {
		return nil, err
	}
	return d.register.add(q, time.Now())
}

func (d *desk) changeStatus(r *http.Request) (any, error) {
	var body struct {
		Status status `json:"status"`
		Note   string `json:"note"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	return d.register.advance(r.PathValue("id"), change{Status: body.Status, Note: body.Note, Time: time.Now()})
}

// saveSettings checks a new password and then forgets it: the demo has no sign-in.
func (d *desk) saveSettings(r *http.Request) (any, error) {
	var body struct {
		settings
		Password string `json:"password"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	f := faults{}
	f.text("name", &body.Name, true, maxLine)
	f.choice("deputy", &body.Deputy)
	if body.Password != "" && utf8.RuneCountInString(body.Password) < minPassword {
		f["password"] = "password"
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	d.register.saveSettings(body.settings)
	return body.settings, nil
}

func findParcels(r *http.Request) (any, error) {
	query := r.URL.Query().Get("q")
	f := faults{}
	f.text("q", &query, true, maxLine)
	if err := f.err(); err != nil {
		return nil, err
	}
	found := []parcel{}
	for _, p := range sampleParcels() {
		if holdsWords(p.Number+" "+p.Address, query) {
			found = append(found, p)
		}
	}
	return found, nil
}
