package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"lotse/store/fault"
)

// refusal is a Problem whose code is the protocol's own, as an error.
type refusal Problem

func (r *refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) error {
	barred := slices.Contains([]string{CodeUnidentified, CodeIdentity, CodeExpired, CodeOff}, code)
	return &refusal{Code: code, Message: fmt.Sprintf(format, args...), Barred: barred}
}

func codeOf(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.Code
	}
	return string(fault.KindOf(err))
}

// problem returns what a browser may learn of err, and logs what it may not.
func (b *Bridge) problem(err error) *Problem {
	if r, ok := errors.AsType[*refusal](err); ok {
		return (*Problem)(r)
	}
	if fault.KindOf(err) == fault.Internal {
		b.log.Error("request from a browser failed", "error", err)
	}
	return &Problem{Code: codeOf(err), Message: fault.Message(err)}
}

// writeProblem is readable from any origin, since its reader is a page that was refused.
func (b *Bridge) writeProblem(w http.ResponseWriter, err error) {
	p := b.problem(err)
	status := http.StatusInternalServerError
	switch p.Code {
	case CodeOrigin:
		status = http.StatusForbidden
	case CodeDomain:
		status = http.StatusNotFound
	case CodeUpgrade:
		status = http.StatusUpgradeRequired
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(p) // The browser has gone.
}

// clip bounds a stranger's text before it enters a message or the log.
func clip(text string) string {
	const limit = 200
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
