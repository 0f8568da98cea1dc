package demo

import (
	"encoding/csv"
	"net/http"
	"strings"
	"time"
)

func (d *desk) export(w http.ResponseWriter, r *http.Request) {
	t := d.texts[chooseLanguage(r)]
	rows := [][]string{{t["field.id"], t["field.applicant"], t["field.type"], t["field.address"], t["field.received"], t["field.status"]}}
	for _, a := range d.register.list(filter{}) {
		rows = append(rows, []string{
			a.ID, cell(a.Applicant), t["type."+a.Type], cell(a.Address), a.Received.Format(time.DateOnly), t["status."+string(a.Status)],
		})
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="applications.csv"`)
	_ = csv.NewWriter(w).WriteAll(rows) // It fails only when the caller has gone.
}

// cell keeps a spreadsheet from taking a user's text for a formula.
func cell(text string) string {
	if strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}
