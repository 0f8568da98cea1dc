package mask

import (
	"regexp"
	"slices"
	"sort"
	"strings"
)

// cue is what the words around a number say of it.
type cue int

const (
	// keyCue calls it something else, such as an order number.
	keyCue cue = iota - 1
	noCue
	// farCue is a word on the subject nearby, and nearCue one that labels the number.
	farCue
	nearCue
)

// cueReach is how far back a cue may stand, in bytes.
const cueReach = 80

// subject is the words that go with a kind of number: labels name it, and hints only go with it.
type subject struct{ labels, hints vocabulary }

var (
	// fillers stand between a label and its number.
	fillers = words(`nr no n o num nro number numbers nummer nummern numero numeros ist is es lautet was war are sind son de del
		der die das the la el und and y or oder value app textbox`)
	numberWords = words("nr no num nro number numbers nummer numero")
	keys        = words(`order* bestell* auftrag* auftrage *auftrag pedido* orden ordenes po so rechnung* *rechnung invoice* factura* inv
		beleg* *beleg receipt recibo albaran lieferschein lieferung shipment parcel paket envio tracking seguimiento sendung*
		ticket* case caso vorgang* expediente* antrag solicitud tramite folio radicado akte az ref reference referencia referenz* *referenz
		booking buchung* reserv* quote angebot* presupuesto transaction transaktion* transaccion vertrag* contract contrato policy poliza
		serial serie seriennr sn imei sku artikel* art article articulo item* part teil material* produkt* product* pos position
		isbn issn ean gtin upc pzn cpv nsn cas unspsc asin hs taric katalog* catalog* key clave code codigo cod leika leistung* ags
		*schlussel *zeichen *kennung *code *kennzahl *nummer *nummern *nr *stelle *konto blz account acct cuenta nif dni cif nie ssn cuit rut
		version* ver v build release firmware patch rev revision kernel treiber schema job batch id lot lote
		timestamp zeitstempel datum date fecha ip port hash checksum flurstuck summe betrag total amount importe saldo werte values`)
	// parties have phone numbers and, where the text says "number", keys of their own.
	parties     = words("customer client member employee user patient student kunde kunden cliente socio empleado personal model file document record tax steuer nhs insurance passport")
	possessives = words("my his her their our your new meine seine ihre unsere deine neue mi su tu nuestro nuevo")
)

// cues reads the words around the numbers of one text.
type cues struct {
	text  string
	cells []cell
}

// cell is where a table's cell begins, and the heading of its column.
type cell struct {
	start   int
	heading string
	// unsure is true in a row that was shortened, whose cells may have shifted.
	unsure bool
}

// rowLead is what the page's readers write before the cells of a table.
var rowLead = regexp.MustCompile(`^(?:(Table )[^|]*?|Row \d+): `)

func newCues(text string) cues {
	c := cues{text: text}
	var headings []string
	var divider string
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		lead := rowLead.FindStringSubmatch(line)
		if lead != nil {
			if line = line[len(lead[0]):]; lead[1] != "" {
				headings = nil
			}
		}
		switch missing := len(headings) - 1 - strings.Count(line, divider); {
		case strings.TrimSpace(line) == "":
			headings = nil
		case headings != nil && (missing == 0 || missing > 0 && lead != nil):
			start := end - len(line)
			for i, content := range strings.Split(line, divider) {
				c.cells = append(c.cells, cell{start + len(content) - len(strings.TrimLeft(content, ` "(+`)), headings[i], missing > 0})
				start += len(content) + 1
			}
		case len(digitsOf(line)) < minPhone && !strings.Contains(line, "\x00"):
			if i := slices.IndexFunc([]byte("|\t;,"), func(d byte) bool { return strings.IndexByte(line, d) >= 0 }); i >= 0 {
				divider = "|\t;,"[i : i+1]
				headings = strings.Split(line, divider)
			}
		}
	}
	return c
}

// of judges the number between start and end.
func (c cues) of(start, end int, s subject) cue {
	if i := sort.Search(len(c.cells), func(i int) bool { return c.cells[i].start >= start }); i < len(c.cells) && c.cells[i].start == start {
		if found := s.judge(after(c.cells[i].heading, 0, cueReach)); found > noCue || found == keyCue && !c.cells[i].unsure {
			return found
		}
	}
	lead := before(c.text, start, cueReach)
	// A label may have a line of its own, above the number.
	lead = strings.TrimRight(lead, " \t\n(+")
	lead = lead[strings.LastIndexByte(lead, '\n')+1:]
	// In "Ticket 4711: 0171 1234567" the key has had its number. In a list of long keys it has more.
	between := len(digitsOf(lead[strings.LastIndexFunc(lead, func(r rune) bool { return isLetter(byte(r)) })+1:]))
	if found := s.judge(lead); found > noCue || found == keyCue && (between == 0 || between > minPhone || !oneOf(lead[len(lead)-1], ":,;|")) {
		return found
	}
	trail, _, _ := strings.Cut(after(c.text, end, 30), "\n")
	if stop := strings.IndexAny(trail, ",.;:|0123456789"); stop >= 0 {
		if oneOf(trail[stop], ":0123456789") {
			return noCue // Those words label the next value.
		}
		trail = trail[:stop]
	}
	if slices.ContainsFunc(splitWords(trail), s.labels.has) {
		return farCue
	}
	return noCue
}

// judge goes back from the number. The nearest word that says anything decides.
func (s subject) judge(lead string) cue {
	adjacent, numbered := true, false
	for _, word := range slices.Backward(splitWords(lead)) {
		switch {
		case s.labels.has(word) && adjacent:
			return nearCue
		case s.labels.has(word) || s.hints.has(word) || adjacent && numbered && possessives.has(word):
			return farCue
		case fillers.has(word):
			numbered = numbered || numberWords.has(word)
		case adjacent && (keys.has(word) || numbered && parties.has(word)):
			return keyCue
		case keys.has(word):
			return noCue
		default:
			adjacent = false
		}
	}
	return noCue
}

// splitWords gives the words in lower case, and takes phoneNumber for two.
func splitWords(text string) []string {
	var list []string
	for i := 0; i < len(text); {
		start := i
		for isLetter(byteAt(text, i)) && (i == start || !isUpper(text[i]) || isUpper(text[i-1])) {
			i++
		}
		if i == start {
			i++
		} else {
			list = append(list, strings.ToLower(text[start:i]))
		}
	}
	return list
}

var units = words(`eur euro euros usd chf gbp mxn cop ars clp dollar* dolar* peso pesos franken pfund pounds cent prozent percent
	b kb mb gb tb byte bytes bit mm cm m km kg g t l ml kwh kw mhz hz px ms s sek sec min h std uhr hrs am pm stuck stk pcs units unidades
	sekunden minuten stunden tage tagen wochen monate monaten jahre jahren mal meter metern kilometer seconds minutes hours days weeks months
	years times miles metres meters segundos minutos horas dias semanas meses anos veces metros zeichen characters caracteres zeilen rows
	filas seiten pages paginas eintrage entries records registros dateien files archivos einwohner habitantes personen people personas
	punkte points puntos stimmen votes votos treffer results resultados`)

// measures reports whether a unit or a currency follows.
func measures(text string, end int) bool {
	rest := strings.TrimPrefix(after(text, end, 16), " ")
	n := 0
	for isLetter(byteAt(rest, n)) {
		n++
	}
	// "am" is also German, and a single letter may be an initial.
	word := strings.ToLower(rest[:n])
	return oneOf(byteAt(rest, 0), "$%") && !isDigit(byteAt(rest, 1)) ||
		units.has(word) && word != "am" && byteAt(rest, n) != ':' && (n > 1 || !isUpper(rest[0]) && !oneOf(byteAt(rest, n), "./"))
}
