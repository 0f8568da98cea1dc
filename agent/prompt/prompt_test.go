package prompt

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lotse/agent/llm"
)

func TestAChangedTemplateHasANewVersion(t *testing.T) {
	digests := map[int]string{1: "c78d6a2fa6a5b2f5", 2: "244da359bf83b6aa", 3: "5355568f9569c564", 4: "60da5e91b5042955"}
	if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source))); got != digests[Version] {
		t.Errorf("template.tmpl has changed: raise Version, and add it here with the digest %s", got)
	}
}

func TestLabelledTextAlternatesBetweenUserAndModel(t *testing.T) {
	p := Prompt{History: []Exchange{{"q", "a"}}, Question: "now"}
	p.AddRound("", []llm.ToolCall{{Name: "a_tool"}, {Name: "b_tool"}}, []string{"one", "two"})
	p.Conclude()
	req := p.Request()
	for i, m := range req.Messages[1:] {
		if want := []llm.Role{llm.RoleUser, llm.RoleAssistant}[i%2]; m.Role != want || len(m.Calls) > 0 {
			t.Errorf("message %d is %+v", i+1, m)
		}
	}
	if len(req.Tools) > 0 {
		t.Error("tools were declared to a model that has none")
	}
}

func TestAnswerSoFarOnlyGrows(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.String().Draw(t, "answer") + "😀"
		raw, _ := json.Marshal(want)
		reply := []rune(`{ "answer": ` + strings.ReplaceAll(string(raw), "😀", `\ud83d\ude00`) + "}")
		var before string
		for n := range len(reply) + 1 {
			got, _ := AnswerSoFar(string(reply[:n]))
			if !strings.HasPrefix(got, before) {
				t.Fatalf("%q after %q", got, before)
			}
			before = got
		}
		if before != want {
			t.Fatalf("%q, want %q", before, want)
		}
	})
}

func TestHistoryIsShedInBlocks(t *testing.T) {
	b := NewBudget(4096, 0)
	var all []Exchange
	changes, before := 0, 0
	for range 40 {
		all = append(all, Exchange{"A question of some length?", strings.Repeat("An answer. ", 10)})
		kept, shed := b.FitHistory(all)
		if len(kept) == 0 || len(kept)+shed != len(all) || shed%historyBlock != 0 {
			t.Fatalf("of %d, kept %d and shed %d", len(all), len(kept), shed)
		}
		if shed != before {
			changes, before = changes+1, shed
		}
	}
	if changes == 0 || changes > len(all)/historyBlock {
		t.Errorf("the prompt's beginning changed %d times", changes)
	}
}
