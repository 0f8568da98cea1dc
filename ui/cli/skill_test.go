//go:build unix

package cli

import (
	"testing"

	"github.com/coder/websocket/wsjson"

	"lotse/agent/page"
	"lotse/bridge"
)

func TestAnAuthorSeesWhatPagesOfferAndRulesOnIt(t *testing.T) {
	s := newSite(t)
	const domain = "id: town\norigins: [https://town.example.org]\nhints: /hints.json\n"
	s.write("content/domain.yaml", domain)
	s.run(0, "apply", "content")
	s.run(0, "skills", "--domain", "town").prints("no skills yet")
	s.run(1, "skills", "--domain", "village").notes("town")

	b, _ := s.serve("serve", "--model", "none").panel("https://town.example.org", "")
	b.send(bridge.ClientFrame{ID: 2, Ask: &bridge.Ask{Question: "Hello?"}})
	for f := (bridge.ServerFrame{}); !isDone(f); {
		f = bridge.ServerFrame{}
		if s.must(wsjson.Read(t.Context(), b.conn, &f)); f.Call != nil {
			b.send(bridge.ClientFrame{ID: f.ID, Result: &bridge.Result{Location: &page.Location{}, Reading: &page.Reading{}, Discovery: &page.Discovery{
				Skills:       []page.Skill{{Source: page.SourceObserved, ID: "GET /dogs/{id}", Method: "GET", Path: "/dogs/{id}", Effect: "read"}},
				HintsProblem: "line 2: a comma is missing",
			}}})
		}
	}
	s.run(0, "skills", "--domain", "town").prints("get_dogs_id  observed  read    offered", "GET /dogs/{id}", "hints file is broken: line 2")

	s.write("content/domain.yaml", domain+"skills:\n  catalog: small\n  discovered: [{id: x, name: Find-Dog, effect: harmless, views: [nowhere]}]\n")
	s.run(1, "apply", "content").notes("domain.yaml:5", "auto, full, compact", "cannot name a skill", "read, write, unknown", "nowhere")
	s.write("content/domain.yaml", domain+"skills:\n  observe: on\n  discovered:\n    - id: GET /dogs/{dog}\n      name: find_dog\n    - {id: GET /cats, block: true}\n")
	s.run(0, "apply", "content")
	s.run(0, "skills", "--domain", "town").prints("find_dog", "promoted", `rule for "GET /cats"`)
	s.run(0, "export", "town", "out")
	s.run(0, "apply", "out").prints("0 added, 0 changed, 0 removed")
	s.run(0, "skills", "--domain", "town", "--json").prints(`"state":"promoted"`)
}
