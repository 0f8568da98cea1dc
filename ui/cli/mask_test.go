//go:build unix

package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"lotse/agent/llm/remote/remotetest"
)

func TestMaskGoesLineForLine(t *testing.T) {
	s := newSite(t)
	s.write("lotse.yaml", "masking:\n  patterns: {case: 'AZ-\\d+'}\n  except: desk@example.org\n")
	for input, want := range map[string]string{
		"Tel. 612345678, AZ-17\r\n\nPedido 612345678 \xfc\ndesk@example.org, anna@example.org": "Tel. PHONE, CASE\r\n\nPedido 612345678 \xfc\ndesk@example.org, EMAIL",
		"\xff\xfea\x00@\x00b\x00.\x00d\x00e\x00\n\x00":                                         "EMAIL\n",
	} {
		p := s.start(strings.NewReader(input), "mask", "--config", "lotse.yaml").exits(0)
		if got := regexp.MustCompile(`_\w{6}`).ReplaceAllString(p.stdout.String(), ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAThirdPartyNeedsTheOperatorsWord(t *testing.T) {
	s, cloud := newSite(t), remotetest.New(t)
	s.write("content/domain.yaml", "id: town\nprovider: cloud\n")
	provider := fmt.Sprintf("kind: openai, url: %q, model: %s, key: cloud-key", cloud.URL, remotetest.Model)
	base := append([]string{"LOTSE_DOMAIN=town"}, s.env...)
	configure := func(extra string, env ...string) {
		s.env = append(append(base[:len(base):len(base)], "LOTSE_PROVIDERS={cloud: {"+provider+extra+"}}"), env...)
	}
	const asked = "What does parking cost for anna@example.org?"

	configure("")
	s.run(0, "apply", "content").notes("allow_third_parties")
	s.run(0, "ask", asked).notes("No model took part", "allow_third_parties")
	configure("", "LOTSE_EMBEDDING_PROVIDER=cloud")
	s.run(1, "ask", asked).notes("embedding_provider", "allow_third_parties")
	configure("", "LOTSE_ALLOW_THIRD_PARTIES=true")
	s.run(0, "ask", asked).notes("has no key", "lotse secret set")
	if got := cloud.Requests(true); len(got) > 0 {
		t.Fatalf("the third party got %v", got)
	}

	s.start(strings.NewReader("open-sesame\n"), "secret", "set", "cloud-key", "--host", "127.0.0.1").exits(0)
	cloud.Script(remotetest.Reply{Content: mockAnswer}, remotetest.Reply{Content: mockAnswer})
	configure("", "LOTSE_ALLOW_THIRD_PARTIES=true", "LOTSE_EMBEDDING_PROVIDER=cloud", "LOTSE_EMBEDDING_MODEL=vectors")
	s.run(0, "apply", "content")
	s.run(0, "ask", asked).prints("42")
	sent := fmt.Sprint(cloud.Requests(true))
	if s.contains(sent, "Bearer open-sesame", "for EMAIL_", `cost for EMAIL?"`); strings.Contains(sent, "anna") {
		t.Errorf("the third party got %s", sent)
	}

	configure(", on_premises: true")
	s.run(0, "ask", asked).prints("42")
	s.contains(fmt.Sprint(cloud.Requests(true)), "anna@example.org")
}
