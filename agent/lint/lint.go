// Package lint advises authors on content that is valid, and yet makes answers worse.
package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/folder"
)

// maxEntryTokens is the size past which an entry is about more than one thing.
const maxEntryTokens = 700

// Folder is folder.Read with advice added as warnings.
func Folder(fsys fs.FS, env func(string) (string, bool)) (*catalog.Catalog, folder.Findings) {
	c, places, findings := folder.ReadWithPlaces(fsys, env)
	if c == nil {
		return nil, findings
	}
	for _, p := range slices.Concat(longEntries(c), overBudget(c, time.Now())) {
		file, line := places.Locate(p.Path)
		findings = append(findings, folder.Finding{File: file, Line: line, Severity: folder.Warning, Message: p.Message})
	}
	return c, findings.Sorted()
}

func advice(at catalog.Path, format string, args ...any) catalog.Problem {
	return catalog.Problem{Path: at, Warning: true, Message: fmt.Sprintf(format, args...)}
}

func longEntries(c *catalog.Catalog) (problems catalog.Problems) {
	check := func(at catalog.Path, body string) {
		if n := catalog.EstimateTokens(body); n > maxEntryTokens {
			problems = append(problems, advice(at.Key("body"), "the entry has about %d tokens; split it by topic into entries of at most %d", n, maxEntryTokens))
		}
	}
	for i, k := range c.Knowledge {
		at := catalog.Path(catalog.KindKnowledge).Index(i)
		check(at, k.Body)
		for _, locale := range slices.Sorted(maps.Keys(k.Translations)) {
			check(at.Key("translations").Key(locale), k.Translations[locale].Body)
		}
	}
	return problems
}

// overBudget measures for a user who is in every group. Where the domain-wide
// entries are too much alone, it does not say so again for each View.
func overBudget(c *catalog.Catalog, now time.Time) (problems catalog.Problems) {
	const message = "%s about %d tokens in locale %s, over the knowledge_budget of %d, so some entries are only searched; %s (the largest: %s)"
	budget := c.Domain.KnowledgeBudget
	for _, locale := range c.Domain.Locales {
		visible := c.For(account.CommandLine(), locale, now)
		var global load
		byView := map[string]load{}
		for _, k := range visible.Knowledge {
			entry := sized{k.ID, catalog.EstimateTokens(k.Title) + catalog.EstimateTokens(k.Body)}
			if k.Scope == catalog.ScopeGlobal {
				global = append(global, entry)
				continue
			}
			for _, view := range slices.Compact(slices.Sorted(slices.Values(k.Views))) {
				byView[view] = append(byView[view], entry)
			}
		}
		if global.tokens() > budget {
			problems = append(problems, advice(catalog.Path(catalog.KindDomain).Key("knowledge_budget"), message,
				"the domain_global entries have", global.tokens(), locale, budget, "shorten some, or give them scope: page", global.largest()))
			continue
		}
		for i, v := range c.Views {
			if all := slices.Concat(global, byView[v.ID]); !v.Draft && all.tokens() > budget {
				problems = append(problems, advice(catalog.Path(catalog.KindView).Index(i), message,
					fmt.Sprintf("view %q pre-loads", v.ID), all.tokens(), locale, budget, "shorten some, or take them off this view", all.largest()))
			}
		}
	}
	return problems
}

type sized struct {
	id     string
	tokens int
}

// load is entries that are pre-loaded together.
type load []sized

func (l load) tokens() (sum int) {
	for _, entry := range l {
		sum += entry.tokens
	}
	return sum
}

func (l load) largest() string {
	sorted := slices.SortedStableFunc(slices.Values(l), func(a, b sized) int { return cmp.Compare(b.tokens, a.tokens) })
	var names []string
	for _, entry := range sorted[:min(3, len(sorted))] {
		names = append(names, fmt.Sprintf("%s %d", entry.id, entry.tokens))
	}
	return strings.Join(names, ", ")
}
