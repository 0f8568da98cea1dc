// Package reply lets HTTP handlers return errors. One wrapper picks the status,
// the body and the log line.
package reply

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"lotse/store/fault"
)

// Unauthenticated is the kind of fault for a request without credentials.
const Unauthenticated fault.Kind = "unauthenticated"

// Failure is the body of every error.
type Failure struct {
	Code    fault.Kind `json:"code"`
	Message string     `json:"message"`
}

// Handler has written nothing if it returns an error.
type Handler func(http.ResponseWriter, *http.Request) error

// Wrap answers a fault with its message, and logs any other error in place of
// showing it. The log names the route's pattern and never its address or a
// fault's message, since those can hold a user's words.
func Wrap(log *slog.Logger, h Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		if err == nil {
			return
		}
		kind := fault.KindOf(err)
		if kind == Unauthenticated {
			w.Header().Set("WWW-Authenticate", `Bearer realm="lotse"`)
		}
		if kind == fault.Internal && !errors.Is(err, r.Context().Err()) {
			log.Error("request failed", "route", r.Pattern, "error", err)
		} else {
			log.Debug("request refused", "route", r.Pattern, "reason", kind)
		}
		_ = send(w, Status(kind), Failure{Code: kind, Message: fault.Message(err)}) // Two strings always encode.
	})
}

// JSON answers with 200.
func JSON(w http.ResponseWriter, body any) error { return send(w, http.StatusOK, body) }

func send(w http.ResponseWriter, status int, body any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // The client has gone.
	return nil
}

// Status is the HTTP status for a kind of fault.
func Status(kind fault.Kind) int {
	switch kind {
	case fault.Invalid:
		return http.StatusBadRequest
	case Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Conflict:
		return http.StatusConflict
	case fault.TooLarge:
		return http.StatusRequestEntityTooLarge
	case fault.Busy:
		return http.StatusTooManyRequests
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
