package agent

import (
	"slices"
	"strings"
	"testing"

	"lotse/agent/page"
	"lotse/store/history"
)

func TestAZoneAndAControlAreFoundByAFallback(t *testing.T) {
	f := newFixture(t, native(), func(files map[string]string) {
		files["zones.yaml"] = strings.Replace(files["zones.yaml"], "locator: '#due'", "locator: '#due', fallbacks: [.gone, .due]", 1)
		files["controls.yaml"] = strings.Replace(files["controls.yaml"], "locator: '#add'", "locator: '#add', fallbacks: [.add]", 1)
	})
	f.ollama.SetDown(true)
	for _, c := range []struct {
		present []string
		mode    history.Mode
	}{{nil, history.ModeUnknown}, {[]string{".due", ".add"}, history.ModePage}} {
		f.page.present = c.present
		for _, question := range []string{"Where is due soon?", "Where is the add reader button?"} {
			f.req.Conversation = ""
			hasMode(t, f.ask(question), c.mode)
		}
	}
	if zones := f.page.reads[len(f.page.reads)-1].Zones; !slices.Equal(zones, []page.Zone{{Name: "Due soon", Locator: ".due"}}) {
		t.Errorf("the readers were given %+v", zones)
	}
}
