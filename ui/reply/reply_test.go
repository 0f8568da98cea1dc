package reply

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"lotse/store/fault"
)

func TestADetailGoesToTheCallerOrToTheLog(t *testing.T) {
	const marker = "marker"
	for _, c := range []struct {
		err    error
		status int
		shown  bool
	}{
		{errors.New(marker), 500, false},
		{fmt.Errorf("wrapped: %w", fault.New(fault.NotFound, marker)), 404, true},
		{fault.New(fault.TooLarge, marker), 413, true},
		{fault.New(fault.Conflict, marker), 409, true},
	} {
		var log strings.Builder
		w := httptest.NewRecorder()
		Wrap(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
			func(http.ResponseWriter, *http.Request) error { return c.err },
		).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/?q="+marker, nil))

		if w.Code != c.status || strings.Contains(w.Body.String(), marker) != c.shown || strings.Contains(log.String(), marker) == c.shown {
			t.Errorf("%v: got %d %s and the log %s", c.err, w.Code, w.Body, &log)
		}
	}
}
