package agent

import (
	"fmt"

	"lotse/agent/answer"
	"lotse/agent/task"
	"lotse/store/catalog"
	"lotse/store/history"
)

// namedGuides bounds the plans that are given as examples.
const namedGuides = 3

// talk is the question's kind of small talk. With no page it may be an operator's check of the model, and counts as none.
func (t *turn) talk() task.Talk {
	if t.req.Page == nil {
		return task.NoTalk
	}
	return task.TalkOf(t.asked)
}

// returnCourtesy stands in for a reply that gave up or only echoed, which would count as missing Knowledge.
func (t *turn) returnCourtesy(d *answer.Draft) {
	if t.talk() == task.NoTalk || !saysNothing(*d) && !task.Same(d.Text, t.asked) {
		return
	}
	*d = answer.Draft{}
	t.notice(history.NoticeSmallTalk)
	if t.talk() == task.Thanks {
		d.Say(t.chatPhrases().welcome)
	} else {
		d.Say(t.chatPhrases().hello)
	}
}

// introduce says what this user can ask for, which no model knows.
func (t *turn) introduce() (d answer.Draft, asked bool) {
	if t.talk() != task.Abilities {
		return d, false
	}
	t.notice(history.NoticeSmallTalk)
	p := t.chatPhrases()
	d.SayLiterally(fmt.Sprintf(p.answers, t.catalog.App.Name))
	if !t.mayPlan() {
		return d, true
	}
	d.Say(" " + p.teaches)
	if !t.catalog.Domain.AccessOf(t.req.Principal).Below(catalog.AccessFull) {
		d.Say(" " + p.does)
	}
	for i, guide := range t.catalog.Plans[:min(len(t.catalog.Plans), namedGuides)] {
		if i == 0 {
			d.Say("\n\n" + p.guides + "\n")
		}
		d.Say("\n- ")
		d.SayLiterally(guide.Name)
	}
	return d, true
}
