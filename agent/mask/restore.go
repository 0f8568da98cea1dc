package mask

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxHeld is more than any placeholder has, in bytes.
const maxHeld = 96

// placeholderPatterns allow for what models do to a placeholder: another case or
// separator, Markdown's backslash, a translated kind, or none at all.
func placeholderPatterns(kinds []string) (placeholder, unfinished *regexp.Regexp) {
	kinds = append(kinds, "E-MAIL", "MAIL", "CORREO", "TEL", "TELEFON", "TELEFONO", "TELÉFONO", "KARTE", "TARJETA",
		"ADRESSE", "DIRECCION", "DIRECCIÓN", "PLZ", "ORT", "STADT", "CIUDAD")
	slices.SortFunc(kinds, func(a, b string) int { return len(b) - len(a) })
	kind := strings.Join(kinds, "|")
	return regexp.MustCompile(`((?i:` + kind + `)(?:\\{0,2}_|-)|(?:` + kind + `)[ :#]{0,2})?([A-Za-z]\d[A-Za-z\d]{3,4})`),
		regexp.MustCompile(`(?:(?:` + kind + `)[ :#]{1,2})?[\pL\d_\\-]*$`)
}

// restore puts the values back. What looks like a placeholder and is none of ours stays.
func (t *table) restore(text string, inJSON bool) string {
	var b strings.Builder
	for len(t.entries) > 0 {
		m := t.placeholder.FindStringSubmatchIndex(text)
		if m == nil {
			break
		}
		e, ok := t.lookUp(strings.ToUpper(text[m[4]:m[5]]), m[2] >= 0)
		if !ok {
			// A real one may begin inside it, as in "A4EMAIL_K3F9A2".
			b.WriteString(text[:m[4]+2])
			text = text[m[4]+2:]
			continue
		}
		if inJSON {
			quoted, _ := json.Marshal(e.value) // A string always encodes.
			e.value = string(quoted[1 : len(quoted)-1])
		}
		b.WriteString(text[:m[0]] + e.value)
		text = text[m[1]:]
	}
	return b.String() + text
}

// lookUp forgives one wrong or missing sign, if the kind stands before the id and only one value is that close.
func (t *table) lookUp(id string, named bool) (entry, bool) {
	if e, ok := t.entries[id]; ok || !named {
		return e, ok
	}
	var near []entry
	for other, e := range t.entries {
		if other[:2] == id[:2] && levenshtein.ComputeDistance(id, other) == 1 {
			near = append(near, e)
		}
	}
	if len(near) != 1 {
		return entry{}, false
	}
	return near[0], true
}

// restoreArgument also takes off the brackets that a model puts around a lone placeholder.
func (t *table) restoreArgument(text string) string {
	if bare := strings.Trim(text, "<>[]{}"); bare != text && t.placeholder.FindString(bare) == bare {
		if value := t.restore(bare, false); value != bare {
			return value
		}
	}
	return t.restore(text, false)
}

// restorer restores a stream. It holds back the last word, which may be the beginning of a placeholder.
type restorer struct {
	table  *table
	inJSON bool
	held   string
}

func (r *restorer) write(chunk string) string {
	if len(r.table.entries) == 0 {
		return chunk
	}
	text := r.held + chunk
	from := max(len(text)-maxHeld, 0)
	cut := from + r.table.unfinished.FindStringIndex(text[from:])[0]
	// In a long run without spaces, the cut must not fall inside a placeholder that is already whole.
	for _, at := range r.table.placeholder.FindAllStringIndex(text, -1) {
		if at[0] < cut && cut < at[1] {
			cut = at[0]
		}
	}
	r.held = text[cut:]
	return r.table.restore(text[:cut], r.inJSON)
}

func (r *restorer) close() string { return r.table.restore(r.held, r.inJSON) }
