package folder

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"lotse/store/catalog"
	"lotse/store/fault"
)

// Mention is a place where a Tool's name stands.
type Mention struct {
	File string
	Line int
	// Renamed is false for a word that is no reference, such as one in a comment or an address.
	Renamed    bool
	start, end int
}

// RenameTool does to a folder what Catalog.RenameTool does to its catalog, and changes no other byte.
func RenameTool(dir, from, to string, env func(string) (string, bool), dryRun bool) ([]Mention, error) {
	e, err := edit(dir, env)
	if err != nil {
		return nil, err
	}
	want, err := e.before.RenameTool(from, to)
	if err != nil {
		return nil, err
	}
	// Each mention gets a name of its own, and the folder's reader shows which of them are references.
	// So no rule of YAML or of tokens is repeated here.
	mentions, marks := e.mentions(from), map[string]int{}
	marked, _ := e.preview(e.replaced(mentions, func(i int) string {
		mark := fmt.Sprintf("%smention%d", from, i)
		marks[mark] = i
		return mark
	}))
	marked.MapToolNames(func(name string) string {
		if i, ok := marks[name]; ok {
			mentions[i].Renamed = true
		}
		return name
	})
	references := slices.DeleteFunc(slices.Clone(mentions), func(m Mention) bool { return !m.Renamed })
	texts := e.replaced(references, func(int) string { return to })
	if got, findings := e.preview(texts); findings.HasErrors() || !sameJSON(got, want) {
		return nil, fault.New(fault.Conflict, "Nothing was changed, since %s cannot be replaced without changing something else. "+
			"Write it out where a YAML alias or escape stands for it, and try again.", from)
	}
	if dryRun {
		return mentions, nil
	}
	return mentions, e.save(texts)
}

// mentions leaves out what would break the file if it were marked: a key, an anchor and an alias.
func (e *editor) mentions(name string) (found []Mention) {
	word := regexp.MustCompile(`(?:\b|\\[nt])(` + name + `)\b`)
	for _, file := range slices.Sorted(maps.Keys(e.texts)) {
		text := e.texts[file]
		for _, m := range word.FindAllStringSubmatchIndex(text, -1) {
			before, after := text[:m[2]], text[m[3]:]
			key := strings.HasPrefix(after, ":") && !strings.Contains(name, "_")
			if key || strings.HasSuffix(before, "&") || strings.HasSuffix(before, " *") && !strings.HasPrefix(after, "*") {
				continue
			}
			found = append(found, Mention{File: file, Line: 1 + strings.Count(clean(before), "\n"), start: m[2], end: m[3]})
		}
	}
	return found
}

// replaced returns the files that hold one of the mentions.
func (e *editor) replaced(mentions []Mention, with func(i int) string) map[string]string {
	texts := map[string]string{}
	for i, m := range slices.Backward(mentions) {
		text, begun := texts[m.File]
		if !begun {
			text = e.texts[m.File]
		}
		texts[m.File] = text[:m.start] + with(i) + text[m.end:]
	}
	return texts
}

func sameJSON(a, b any) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}

// ToolsYAML writes Tools as tools.yaml holds them.
func ToolsYAML(tools []catalog.Tool) ([]byte, error) { return encodeYAML(tools) }

// AddTools appends to a folder's tools.yaml those whose names are free, and returns the names of the others.
func AddTools(dir string, tools []catalog.Tool, env func(string) (string, bool), dryRun bool) (taken []string, err error) {
	e, err := edit(dir, env)
	if err != nil {
		return nil, err
	}
	tools = slices.DeleteFunc(slices.Clone(tools), func(t catalog.Tool) bool {
		if e.before.Tool(t.Name) != nil {
			taken = append(taken, t.Name)
		}
		return e.before.Tool(t.Name) != nil
	})
	added, err := ToolsYAML(tools)
	if err != nil || len(tools) == 0 {
		return taken, err
	}
	texts := map[string]string{toolsFile: appended(e.texts[toolsFile], string(added))}
	after, findings := e.preview(texts)
	if findings.HasErrors() || len(after.Tools) != len(e.before.Tools)+len(tools) || !sameJSON(after.Tools[:len(e.before.Tools)], append([]catalog.Tool{}, e.before.Tools...)) {
		return nil, fault.New(fault.Invalid, "Nothing was changed, since %s would not be valid with the new Tools at its end. "+
			"It must be a list whose items begin with \"- \", of at most %d MiB.\n%.2000s", toolsFile, MaxFile>>20, findings)
	}
	if dryRun {
		return taken, nil
	}
	return taken, e.save(texts)
}

var emptyList = regexp.MustCompile(`(?m)^(\x{feff}?)\[\s*\]`)

// appended follows the file's indentation and line ends.
func appended(text, items string) string {
	if root, _ := parseYAML(clean(text)); root != nil && root.Style&yaml.FlowStyle == 0 && root.Column > 1 {
		items = regexp.MustCompile(`(?m)^.`).ReplaceAllString(items, strings.Repeat(" ", root.Column-1)+"$0")
	} else if root != nil && len(root.Content) == 0 {
		text = emptyList.ReplaceAllString(text, "$1")
	}
	if plain := clean(text); strings.TrimSpace(plain) != "" && !strings.HasSuffix(plain, "\n\n") {
		if items = "\n" + items; !strings.HasSuffix(plain, "\n") {
			items = "\n" + items
		}
	}
	if strings.Contains(text, "\r\n") {
		items = strings.ReplaceAll(items, "\n", "\r\n")
	}
	return text + items
}
