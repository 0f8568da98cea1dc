package bridge

import (
	"context"

	"lotse/agent"
	"lotse/agent/page"
)

// skills is the part of an Agent that deals with reviews and published Tools.
type skills interface {
	Skill(ctx context.Context, r agent.Request, tab string, request *page.SkillRequest) (page.SkillReply, error)
}

func (s *session) skill(f ClientFrame) (ServerFrame, error) {
	reply, err := s.bridge.agent.Skill(s.ctx, s.request(""), s.tab.key.id, f.Skill)
	return ServerFrame{Skill: &reply}, err
}
