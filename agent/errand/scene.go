package errand

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"lotse/agent/page"
	"lotse/agent/support"
	"lotse/agent/task"
)

const (
	// alike is the least likeness of a synonym or translation.
	alike = 0.75
	// headingWords bounds the words of a heading or value that say where the user is. The rest is prose.
	headingWords = 4
)

var (
	createWords = support.Vocabulary("create add new", "erstellen anlegen hinzufügen erfassen neu", "crear añadir agregar nuevo nueva")
	changeWords = support.Vocabulary("edit change rename", "bearbeiten ändern umbenennen", "editar cambiar modificar renombrar")
	searchWords = support.Words("search, filter")
	removeWords = support.Words("delete, remove")

	pathMarks = regexp.MustCompile(`[/_-]+`)
	icon      = regexp.MustCompile(`^[\pS\p{Pd}\p{Co}\s]+(\pL)`)
	tally     = regexp.MustCompile(`\(\d[^)]*\)`)
	counted   = regexp.MustCompile(`^\d+ (\pL.*)$|^(.*\pL) \(?\d+\)?$`)
)

// scene is one request on one page.
type scene struct {
	Page
	wish task.Wish
	done []Step
	help Help
	path string
	// verb are the words by which a label can say what the request does.
	verb []support.Word
	// asked has those, and all the request's other words.
	asked []support.Word
	// mine is true of a request on the user's own things, and switches of one to turn something on or off.
	mine, switches bool
	// known has the request's words that the page or the way to it accounts for. missing are the names that are not among them.
	known   map[task.Word]bool
	missing []task.Word
	// place are the words of the title and the path. here has those too, and all else that says where the user is.
	place, here []support.Word
	// passed are the words of what was clicked on the way.
	passed []support.Word
	// values are those that are neither entered nor shown as the record at hand.
	values []string
}

func newScene(wish task.Wish, done []Step, p Page, help Help) *scene {
	s := &scene{Page: p, wish: wish, done: done, help: help}
	if u, err := url.Parse(p.URL); err == nil {
		s.path = u.RequestURI()
	}
	s.verb = map[task.Aim][]support.Word{task.Act: wish.Verb, task.Create: slices.Concat(createWords, wish.Verb), task.Change: changeWords, task.Find: searchWords}[wish.Aim]
	// A path's numbers are keys, which need not be the ones that users see.
	s.place = append(support.Words(p.Title), slices.DeleteFunc(pathWords(s.path), support.Word.IsReference)...)
	s.here = slices.Clone(s.place)
	shown := p.Title
	for _, e := range p.Elements {
		switch {
		case e.Role == "heading" && e.Detail.Row == "":
			words := support.Words(tally.ReplaceAllString(name(e), ""))
			s.here, shown = append(s.here, words[:min(len(words), 2*headingWords)]...), shown+"\n"+name(e)
			if e.Detail.Area == "dialog" {
				s.place = append(s.place, words...)
			}
		case e.Detail.Current:
			heading, _, _ := strings.Cut(e.Detail.Row, "|")
			s.here = append(s.here, wordsOf(e)...)
			if name(e) != heading && strings.Contains(e.Detail.Path, "=") {
				s.here = append(s.here, support.Words(heading)...) // a filter that is set
			}
		case e.Role == "textbox" && !isSearch(e) && len(strings.Fields(e.Detail.Value)) <= headingWords:
			s.here = append(s.here, support.Words(e.Detail.Value)...)
		}
	}
	for i, step := range done {
		s.passed = append(s.passed, wordsOf(step.Element)...)
		if i == len(done)-1 && (s.inDialog() || s.hasVerb(wordsOf(step.Element))) {
			s.here, shown = append(s.here, support.Words(step.Element.Label)...), shown+"\n"+step.Element.Label
		}
	}
	s.values = slices.DeleteFunc(slices.Clone(wish.Values), func(value string) bool {
		return wish.Aim != task.Create && task.Stands(value, shown)
	})
	s.mine, s.switches = task.SpeaksOfSelf(wish.Text), task.Switches(wish.Text)
	s.asked, s.known = slices.Clone(s.verb), map[task.Word]bool{}
	for _, w := range wish.Words {
		s.asked = append(s.asked, w.Word)
		s.known[w] = w.Here || w.In(s.here) >= alike || !w.IsReference() && w.In(s.passed) >= alike && (!w.Name || wish.Aim == task.Go)
	}
	s.missing = s.unknown(func(task.Word) bool { return false }).names
	return s
}

// name leaves out an icon before the words, as in "+ New".
func name(e page.Element) string {
	return icon.ReplaceAllString(cmp.Or(e.Detail.Name, e.Label), "$1")
}

// wordsOf leaves out a count, as in "Issues 20".
func wordsOf(e page.Element) []support.Word {
	text := strings.TrimSuffix(name(e), " icon")
	if m := counted.FindStringSubmatch(text); m != nil && e.Detail.Row == "" && !strings.ContainsAny(pathOnly(e.Detail.Path), "0123456789") {
		text = m[1] + m[2]
	}
	return support.Words(text)
}

func pathOnly(link string) string {
	path, _, _ := strings.Cut(link, "?")
	return path
}

func pathWords(link string) []support.Word {
	return support.Words(pathMarks.ReplaceAllString(pathOnly(link), ", "))
}

func some(words, among []support.Word) bool {
	return slices.ContainsFunc(words, func(w support.Word) bool { return w.In(among) >= alike })
}

// hasVerb does not take "Closed" for the deed of closing.
func (s *scene) hasVerb(label []support.Word) bool {
	return slices.ContainsFunc(label, func(w support.Word) bool {
		return !isParticiple(w) && (w.Among(s.verb) || s.wish.Aim == task.Act && w.In(s.verb) >= alike)
	})
}

func isParticiple(w support.Word) bool { return len(w.Text) > 4 && strings.HasSuffix(w.Text, "ed") }

func (s *scene) inDialog() bool {
	return slices.ContainsFunc(s.Elements, func(e page.Element) bool { return e.Detail.Area == "dialog" })
}

// lost is true while the page does not show the record that is asked for.
func (s *scene) lost() bool { return len(s.missing) > 0 }

// rest are the words of a request that nothing accounts for.
type rest struct {
	// names pick out a record. words are the others that matter.
	names, words []task.Word
}

func (r rest) size() int { return len(r.names) + len(r.words) }

func (s *scene) unknown(taken func(task.Word) bool) (r rest) {
	for _, w := range s.wish.Words {
		switch {
		case s.known[w] || taken(w):
		case w.Name:
			r.names = append(r.names, w)
		case !w.Aside:
			r.words = append(r.words, w)
		}
	}
	return r
}

// object are the words for what is to be created.
func (s *scene) object() []support.Word {
	var words []support.Word
	for _, w := range s.wish.Words {
		if !w.Aside && !w.Here && w.In(createWords) < alike {
			words = append(words, w.Word)
		}
	}
	return words
}

// leaves is true of a link to another part of the application.
func (s *scene) leaves(e page.Element) bool {
	part := func(link string) string { return strings.Split(strings.Trim(pathOnly(link), "/"), "/")[0] }
	return e.Detail.Path != "" && part(e.Detail.Path) != part(s.path)
}

// rowsWith counts the rows that have a word.
func (s *scene) rowsWith(w task.Word) int {
	rows := map[string]bool{}
	for _, e := range s.Elements {
		if row := e.Detail.Row; row != "" && w.Among(support.Words(row)) {
			rows[row] = true
		}
	}
	return len(rows)
}

func (s *scene) opensMenu(e page.Element) bool {
	return slices.ContainsFunc(s.Elements, func(o page.Element) bool { return o.Detail.Via == e.Label })
}

func (s *scene) firstRow() string {
	at := slices.IndexFunc(s.Elements, func(e page.Element) bool {
		return e.Detail.Row != "" && e.Role == "link" && e.Detail.Area != "navigation" && e.Detail.Area != "search"
	})
	if at < 0 {
		return ""
	}
	return s.Elements[at].Detail.Row
}

func when(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
