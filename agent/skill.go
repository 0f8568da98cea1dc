package agent

import (
	"context"

	"lotse/agent/page"
	"lotse/store/catalog"
)

// skillState is what the agent keeps of skills between turns. Its zero value is ready.
type skillState struct{}

func skillSetup(*catalog.Domain) page.SkillSetup { return page.SkillSetup{} }

// Skill answers what a tab asks about skills.
func (a *Agent) Skill(context.Context, Request, string, *page.SkillRequest) (page.SkillReply, error) {
	return page.SkillReply{}, nil
}
