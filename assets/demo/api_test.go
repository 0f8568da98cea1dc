package demo

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

func newApp(t *testing.T) http.Handler {
	t.Helper()
	app, err := App()
	if err != nil {
		t.Fatal(err)
	}
	return app
}

// send takes "METHOD path", and headers as name and value in turn.
func send(app http.Handler, line, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, path, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for header := range slices.Chunk(headers, 2) {
		r.Header.Set(header[0], header[1])
	}
	w := httptest.NewRecorder()
	app.ServeHTTP(w, r)
	return w
}

// form is a valid application with some fields changed.
func form(changes map[string]any) string {
	fields := map[string]any{"applicant": "Test Ltd", "email": "a@example.org", "type": "sign", "address": "1 Mill Street"}
	maps.Copy(fields, changes)
	body, _ := json.Marshal(fields)
	return string(body)
}

func TestAPI(t *testing.T) {
	type fields = map[string]any
	const create = "POST /api/applications"
	for _, c := range []struct {
		name, line, body string
		headers          []string
		status           int
		want, not        string
	}{
		{"filter by words", "GET /api/applications?q=market+BAKERY", "", nil, 200, "Specimen Bakery", "Placeholder Optics"},
		{"filter by type and status", "GET /api/applications?type=tree&status=hold", "", nil, 200, "AW-1035", "AW-1041"},
		{"no match is an empty list", "GET /api/applications?q=zzz", "", nil, 200, "[]", "null"},
		{"one application", "GET /api/applications/AW-1034", "", nil, 200, `"cost":640000`, "AW-1035"},
		{"unknown application", "DELETE /api/applications/AW-1", "", nil, 404, "no such application", ""},
		{"create with defaults", create, form(nil), nil, 201, `"procedure":"standard"`, ""},
		{"hidden fields are dropped", create, form(fields{"cost": 7, "charity": "CH-1"}), nil, 201, "AW-1043", "CH-1"},
		{"blank name", create, form(fields{"applicant": "  "}), nil, 422, `"applicant":"Fill in`, `"email"`},
		{"no type", create, form(fields{"type": ""}), nil, 422, `"type":"Fill in`, `"cost"`},
		{"unknown type", create, form(fields{"type": "moat"}), nil, 422, `"type":"Choose`, ""},
		{"bad email", create, form(fields{"email": "A <a@example.org>"}), nil, 422, `"email":"Enter`, ""},
		{"length is in characters", create, form(fields{"applicant": strings.Repeat("ü", maxLine)}), nil, 201, "üü", ""},
		{"long name", create, form(fields{"applicant": strings.Repeat("a", maxLine+1)}), nil, 422, "120 characters", ""},
		{"long description", create, form(fields{"description": strings.Repeat("a", maxNote+1)}), nil, 422, "1,000 characters", ""},
		{"charity without number", create, form(fields{"kind": "charity"}), nil, 422, `"charity":`, ""},
		{"event without guests", create, form(fields{"type": "event"}), nil, 422, `"guests":`, `"cost"`},
		{"fractional cost", create, form(fields{"type": "building", "cost": 1.5}), nil, 422, `"cost":"Enter a whole`, ""},
		{"express building", create, form(fields{"type": "building", "cost": 9, "procedure": "express"}), nil, 422, `"procedure":`, `"cost"`},
		{"errors are translated", create + "?lang=de", "{}", nil, 422, "Füllen Sie", "Fill in"},
		{"unknown field", create, form(fields{"status": "granted"}), nil, 400, "known fields", ""},
		{"two objects", create, form(nil) + "{}", nil, 400, "one JSON object", ""},
		{"oversized", create, form(fields{"description": strings.Repeat("a", maxBody)}), nil, 413, "16 KiB", ""},
		{"not JSON", create, form(nil), []string{"Content-Type", "text/plain"}, 415, "application/json", ""},
		{"cross-site write", create, form(nil), []string{"Sec-Fetch-Site", "cross-site"}, 403, "Another site", ""},
		{"foreign origin", "DELETE /api/applications/AW-1031", "", []string{"Origin", "https://other.example"}, 403, "Another site", ""},
		{"start review", "POST /api/applications/AW-1042/status", `{"status":"review"}`, nil, 200, `"history":[{"status":"review"`, ""},
		{"grant unreviewed", "POST /api/applications/AW-1042/status", `{"status":"granted"}`, nil, 409, "does not allow", ""},
		{"reopen decided", "POST /api/applications/AW-1031/status", `{"status":"review"}`, nil, 409, "does not allow", ""},
		{"refuse without reason", "POST /api/applications/AW-1034/status", `{"status":"refused"}`, nil, 422, `"note":`, ""},
		{"parcel by address", "GET /api/parcels?q=chapel+lane", "", nil, 200, `"conservation_area":true`, "Mill Street"},
		{"parcel by number", "GET /api/parcels?q=305/21", "", nil, 200, "21 Station Road", "Chapel"},
		{"parcel without query", "GET /api/parcels", "", nil, 422, `"q":`, ""},
		{"password is not echoed", "PUT /api/settings", `{"name":"Desk 2","password":"long-enough-marker"}`, nil, 200, "Desk 2", "marker"},
		{"short password", "PUT /api/settings", `{"name":"Desk 2","password":"marker"}`, nil, 422, "12 characters", "marker"},
	} {
		t.Run(c.name, func(t *testing.T) {
			app := newApp(t)
			before := send(app, "GET /api/applications", "").Body.String()
			w := send(app, c.line, c.body, c.headers...)
			got := w.Body.String()
			if w.Code != c.status || !strings.Contains(got, c.want) || (c.not != "" && strings.Contains(got, c.not)) {
				t.Errorf("got %d %s\nwant %d with %q and without %q", w.Code, got, c.status, c.want, c.not)
			}
			if w.Code >= 400 && send(app, "GET /api/applications", "").Body.String() != before {
				t.Error("a refused request changed the applications")
			}
		})
	}
}

func TestApplicationsAreBounded(t *testing.T) {
	app := newApp(t)
	var writers sync.WaitGroup
	for range maxApplications {
		writers.Go(func() { send(app, "POST /api/applications", form(nil)) })
	}
	writers.Wait()
	var all []application
	if err := json.NewDecoder(send(app, "GET /api/applications", "").Body).Decode(&all); err != nil || len(all) != maxApplications {
		t.Fatalf("got %d applications, error %v", len(all), err)
	}
	if w := send(app, "POST /api/applications", form(nil)); w.Code != http.StatusConflict {
		t.Errorf("a full register answered %d", w.Code)
	}
	send(app, "DELETE /api/applications/"+all[0].ID, "")
	if w := send(app, "POST /api/applications", form(nil)); w.Code != http.StatusCreated || strings.Contains(w.Body.String(), all[0].ID) {
		t.Errorf("after a deletion, want a new file number, got %d %s", w.Code, w.Body)
	}
}

func TestHistoryIsBoundedAndTheCaseCanStillEnd(t *testing.T) {
	app := newApp(t)
	change := func(to string) int {
		return send(app, "POST /api/applications/AW-1042/status", `{"status":"`+to+`","note":"x"}`).Code
	}
	for range maxHistory / 2 {
		change("hold")
		change("review")
	}
	if hold, grant := change("hold"), change("granted"); hold != http.StatusConflict || grant != http.StatusOK {
		t.Errorf("hold answered %d and grant %d", hold, grant)
	}
}

func TestExportKeepsTextAsText(t *testing.T) {
	app := newApp(t)
	send(app, "POST /api/applications", form(map[string]any{"applicant": `=1+1, "Ltd"`}))
	rows, err := csv.NewReader(send(app, "GET /applications.csv", "").Body).ReadAll()
	if err != nil || len(rows) != 14 || rows[1][1] != `'=1+1, "Ltd"` {
		t.Errorf("got %q, error %v", rows, err)
	}
}
