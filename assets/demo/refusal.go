package demo

import (
	"net/http"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits. Their figures also stand in the messages under locales.
const (
	maxBody         = 16 << 10
	maxLine         = 120
	maxNote         = 1000
	maxAmount       = 999_999_999
	maxApplications = 200
	maxHistory      = 40
	minPassword     = 12
)

// refusal is an error for the caller. Its code, and each of its faults, names a text "error.CODE".
type refusal struct {
	status int
	code   string
	faults faults
}

func (r *refusal) Error() string { return r.code }

func notFound() error { return &refusal{status: http.StatusNotFound, code: "missing"} }

// faults maps a field to the code of what is wrong with it.
type faults map[string]string

func (f faults) err() error {
	if len(f) == 0 {
		return nil
	}
	return &refusal{status: http.StatusUnprocessableEntity, code: "invalid", faults: f}
}

func (f faults) text(field string, value *string, required bool, limit int) {
	*value = strings.TrimSpace(*value)
	switch length := utf8.RuneCountInString(*value); {
	case length == 0 && required:
		f[field] = "required"
	case length > limit && limit == maxNote:
		f[field] = "longNote"
	case length > limit:
		f[field] = "longLine"
	}
}

func (f faults) email(field string, value *string) {
	f.text(field, value, true, maxLine)
	if parsed, err := mail.ParseAddress(*value); f[field] == "" && (err != nil || parsed.Address != *value) {
		f[field] = "email"
	}
}

// choice takes an empty value for the first of the field's choices.
func (f faults) choice(field string, value *string) {
	allowed := choices(field)
	if *value == "" && f[field] == "" {
		*value = allowed[0]
	} else if *value != "" && !slices.Contains(allowed, *value) {
		f[field] = "choice"
	}
}

func (f faults) amount(field string, value *int, applies bool) {
	if !applies {
		*value = 0
	} else if *value < 1 || *value > maxAmount {
		f[field] = "amount"
	}
}
