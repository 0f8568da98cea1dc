package mask

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/llm"
)

// model answers with what say makes of the request, in pieces of that many bytes.
type model struct {
	llm.Provider
	size int
	say  func(llm.Request) llm.Reply
	got  llm.Request
}

func (m *model) Chat(_ context.Context, req llm.Request, stream func(llm.Chunk)) (llm.Reply, error) {
	m.got = req
	reply := m.say(req)
	for piece := range slices.Chunk([]rune(reply.Thinking), max(m.size, 1)) {
		stream(llm.Chunk{Thinking: string(piece)})
	}
	for piece := range slices.Chunk([]rune(reply.Content), max(m.size, 1)) {
		stream(llm.Chunk{Content: string(piece)})
	}
	return reply, nil
}

func (m *model) chat(t interface{ Fatalf(string, ...any) }, req llm.Request) llm.Reply {
	var streamed llm.Chunk
	reply, err := New(Rules{}).Provider(m, []byte("key")).Chat(context.Background(), req, func(c llm.Chunk) {
		streamed.Content, streamed.Thinking = streamed.Content+c.Content, streamed.Thinking+c.Thinking
	})
	if err != nil || streamed != (llm.Chunk{Content: reply.Content, Thinking: reply.Thinking}) {
		t.Fatalf("streamed %q, but the reply is %q (%v)", streamed, reply.Content, err)
	}
	return reply
}

func asks(texts ...string) (req llm.Request) {
	for _, text := range texts {
		req.Messages = append(req.Messages, llm.Message{Role: llm.RoleUser, Content: text})
	}
	return req
}

func echo(req llm.Request) llm.Reply {
	return llm.Reply{Content: req.Messages[0].Content, Thinking: req.Messages[0].Content}
}

var anyID = regexp.MustCompile(`_(?:[A-Z]\d){3}`)

// shape leaves the ids out of placeholders.
func shape(text string) string { return anyID.ReplaceAllString(text, "") }

func TestAnyTextComesBackAsItWas(t *testing.T) {
	pieces := []string{"anna@example.org", "+49 30 23125123", "Tel.", "612 34 56 78", "DE89 3704 0044 0532 0130 00", "4111 1111 1111 1111", "Mühlenstraße", "12a",
		"01067 Dresden", "C/", "Mayor", "s/n", "Main St", "SW1A 2AA", "Postfach", "(0)", " ", " ", ", ", ".", "\n", "-", "/", "#", "0", "7", "A4", "EMAIL", "_", "é", "\u00a0", "\u200b", "|", "\"", "(", ")", "@"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		m := &model{size: rapid.IntRange(1, 20).Draw(t, "size"), say: echo}
		if got := m.chat(t, asks(text)); got.Content != text || got.Thinking != text {
			t.Fatalf("%q went as %q, and came back as %q", text, m.got.Messages[0].Content, got.Content)
		}
	})
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{`Calle 5 de Mayo #27, 3º B`, "Flat 3, 27 Victoria Rd., Leeds LS6 1AS", `"a b"@c.de %40 \u00 &#x`, "(+34) 91 12:30 0.", "IBAN DE89 3704 \xff"} {
		f.Add(seed)
	}
	m := New(Rules{})
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range m.find(text, fold(text)) {
			if s.start < end || s.end < s.start || s.end > len(text) {
				t.Fatalf("%q has the span %v", text, s)
			}
			end = s.end
		}
	})
}

func TestMangledPlaceholdersAreRestored(t *testing.T) {
	for _, form := range []string{"EMAIL_%s", `EMAIL\_%s`, "Email-%s", "EMAIL %s", "EMAIL: %s", "EMAIL%s", "CORREO_%s", "%s", "lower", "EMAIL_%.5s"} {
		m := &model{say: func(req llm.Request) llm.Reply {
			sent := req.Messages[0].Content
			if form == "lower" {
				return llm.Reply{Content: "To **" + strings.ToLower(sent) + "**, not EMAIL_Z0Z0Z0."}
			}
			return llm.Reply{Content: "To **" + fmt.Sprintf(form, strings.TrimPrefix(sent, "EMAIL_")) + "**, not EMAIL_Z0Z0Z0."}
		}}
		if got := m.chat(t, asks("anna@example.org")).Content; got != "To **anna@example.org**, not EMAIL_Z0Z0Z0." {
			t.Errorf("%s: got %q", form, got)
		}
	}
}

func TestSchemasAndArgumentsAreRestored(t *testing.T) {
	const label, iban = "Mail to tom%40example.com", "DE89 3704 0044\n0532 0130 00"
	req := asks(iban, `{"street":"M\u00fchlenstra\u00dfe 5"}`)
	req.Schema = json.RawMessage(`{"enum":["` + label + `"]}`)
	m := &model{say: func(req llm.Request) llm.Reply {
		var schema struct{ Enum []string }
		_ = json.Unmarshal(req.Schema, &schema) // The index below fails without it.
		return llm.Reply{
			Content: fmt.Sprintf(`{"pick":%q,"iban":"\n%s"}`, schema.Enum[0], req.Messages[0].Content),
			Calls:   []llm.ToolCall{{Arguments: json.RawMessage(strings.Replace(strings.Replace(req.Messages[1].Content, `:"`, `:"<`, 1), `"}`, `>"}`, 1))}},
		}
	}}
	reply := m.chat(t, req)
	var got struct{ Pick, IBAN string }
	if err := json.Unmarshal([]byte(reply.Content), &got); err != nil || got.Pick != label || got.IBAN != "\n"+iban {
		t.Errorf("got %s (%v)", reply.Content, err)
	}
	if args := string(reply.Calls[0].Arguments); args != `{"street":"Mühlenstraße 5"}` || shape(string(m.got.Schema)) != `{"enum":["Mail to EMAIL"]}` {
		t.Errorf("the arguments are %s, and the schema went as %s", args, m.got.Schema)
	}
}

func TestWhatIsSent(t *testing.T) {
	with := func(req llm.Request, change func(*llm.Request)) llm.Request { change(&req); return req }
	for want, req := range map[string]llm.Request{
		"It is PHONE.|Phone: PHONE": asks("It is 555-0134.", "Phone: 555-0134"),
		"It is PHONE, not 1555-01345.": with(asks("It is 555-0134, not 1555-01345."),
			func(r *llm.Request) { r.Masked = map[string]string{"555-0134": kindPhone} }),
		"- I am me@example.org|EMAIL, EMAIL": with(asks("- I am me@example.org", "me@example.org, some@example.org"),
			func(r *llm.Request) { r.Verbatim = []string{"I am me@example.org", "e"} }),
		"zenobia|Unknown: PART, PART, TOWN. Q: EMAIL ADDRESS, POSTCODE TOWN": with(asks("zenobia", "Unknown: zenobia, Lindenweg, Ulm. Q: zenobia@example.org Lindenweg 7, 89073 Ulm"),
			func(r *llm.Request) { r.Question = "zenobia@example.org Lindenweg 7, 89073 Ulm" }),
		"Pedido | Teléfono\n612345678 | PHONE":                         asks("Pedido | Teléfono\n612345678 | 699887766"),
		"Table \"A\" of 2 rows: Móvil 1 | Mail\nRow 1: PHONE | EMAIL":  asks("Table \"A\" of 2 rows: Móvil 1 | Mail\nRow 1: 699887766 | anna.berg@exa…"),
		"/find?to=EMAIL&at=ADDRESS":                                    asks("/find?to=a+b%40example.org&at=M%C3%BChlenstra%C3%9Fe+5"),
		`{"mobilePhone":PHONE,"orderId":2025550143,"note":"a\nEMAIL"}`: asks(`{"mobilePhone":2025550177,"orderId":2025550143,"note":"a\nb\u0040example.org"}`),
	} {
		m := &model{say: echo}
		m.chat(t, req)
		var sent []string
		for _, message := range m.got.Messages {
			sent = append(sent, shape(message.Content))
		}
		if got := strings.Join(sent, "|"); got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestAPlaceholderBelongsToItsConversation(t *testing.T) {
	sent := func(scope string, texts ...string) string {
		m, req := &model{say: echo}, asks(texts...)
		req.Scope = scope
		m.chat(t, req)
		return m.got.Messages[len(texts)-1].Content
	}
	first := sent("a", "bob@example.org", "anna@example.org")
	if later, other := sent("a", "anna@example.org"), sent("b", "anna@example.org"); later != first || other == first {
		t.Errorf("it was %s, later %s, and in another conversation %s", first, later, other)
	}
}

func TestPatternsAndExceptions(t *testing.T) {
	m := New(Rules{
		Patterns:       []Pattern{{"case", regexp.MustCompile(`Akte (?P<value>Ü-\d+)`)}, {"Plate", regexp.MustCompile(`\bDD-[A-Z]{2} \d+`)}},
		Except:         []string{"0351 4880-100", "Rathausplatz 1", "DD-ST 1"},
		ExceptPatterns: []*regexp.Regexp{regexp.MustCompile(`.*@stadt\.example`)},
	})
	for text, want := range map[string]string{
		"Akte Ü-17 zu DD-AB 123, DD-ST 1":                           "Akte CASE zu PLATE, DD-ST 1",
		"(0351) 4880100 oder 0351 4880-101":                         "(0351) 4880100 oder PHONE",
		"amt@stadt.example, x@stadt.example.org":                    "amt@stadt.example, EMAIL",
		"Rathausplatz 1, 01067 Dresden; Rathausplatz 12, 01067 Ulm": "Rathausplatz 1, 01067 Dresden; ADDRESS, POSTCODE TOWN",
	} {
		if got := shape(m.Text(nil, text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// BenchmarkText shows linear time as equal speeds at both sizes.
func BenchmarkText(b *testing.B) {
	m := New(Rules{})
	for _, c := range [][2]string{
		{"prose", "A fence permit costs 45 euros, and is decided within 14 days. See the page on fees for the rest. "},
		{"records", "| Anna Berg | anna%d@example.org | 030 2312%d | Lindenweg %d, 01067 Dresden |\n"},
		{"digits", "1"}, {"groups", "0123 "}, {"dashes", "12-"}, {"ats", "a@"}, {"dots", "a."}, {"houses", "Aa 1, "}, {"regions", "Aa 1, Bb, Salta, "}, {"ibans", "DE89 "},
	} {
		for _, size := range []int{32 << 10, 512 << 10} {
			var text strings.Builder
			for i := 0; text.Len() < size; i++ {
				text.WriteString(strings.ReplaceAll(c[1], "%d", fmt.Sprint(1000+i)))
			}
			b.Run(fmt.Sprintf("%s/%dK", c[0], size>>10), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					m.Text(nil, text.String())
				}
			})
		}
	}
}
