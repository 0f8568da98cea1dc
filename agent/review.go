package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"lotse/agent/page"
	"lotse/agent/skill"
	"lotse/agent/skill/adapter"
	"lotse/store/audit"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	// reviewTime is how long a card waits for its user.
	reviewTime = 5 * time.Minute
	// The limits on cards that wait.
	maxReviewsOfTab = 4
	maxReviews      = 10_000
)

var errNoReview = fault.New(fault.NotFound, "This approval has been used, or has expired. Ask again.")

// reviewer is the one user, in the one tab, who may decide a review.
type reviewer struct{ domain, owner, tab string }

// pending is a call that waits for its user. It does not change.
type pending struct {
	reviewer
	call   *skillCall
	review history.Review
	// verdict is nil where no turn waits, and the call is made by whoever decides.
	verdict chan history.ReviewState
}

// gate holds the calls that wait. Only who takes one out may act on it, so each is used once.
type gate struct {
	mu      sync.Mutex
	waiting map[string]*pending
}

func (g *gate) add(p *pending) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	now, ofTab := time.Now(), 0
	maps.DeleteFunc(g.waiting, func(_ string, o *pending) bool { return o.verdict == nil && now.After(o.review.Expires) })
	for _, o := range g.waiting {
		if o.reviewer == p.reviewer {
			ofTab++
		}
	}
	// Turns are bounded by their tabs, and other agents must not crowd them out.
	if p.verdict == nil && (ofTab >= maxReviewsOfTab || len(g.waiting) >= maxReviews) {
		return fault.New(fault.Busy, "Other calls are still waiting for approval. Let the user decide those first.")
	}
	if g.waiting == nil {
		g.waiting = map[string]*pending{}
	}
	g.waiting[p.review.ID] = p
	return nil
}

// take does not tell somebody else's review from one that does not exist.
func (g *gate) take(id string, by reviewer, exact string) (*pending, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	p := g.waiting[id]
	switch {
	case p == nil || p.reviewer != by:
		return nil, errNoReview
	case p.review.Exact != exact:
		return nil, fault.New(fault.Invalid, "The card showed other values than would be sent, so nothing was. Reload the page.")
	}
	delete(g.waiting, id)
	return p, nil
}

// openReview puts a call before the user. given are the user's own words.
func (t *turn) openReview(c *skillCall, tab string, given []string, verdict chan history.ReviewState) (*pending, error) {
	s := c.skill
	p := &pending{reviewer: reviewer{t.req.Domain, t.req.Principal.Owner(), tab}, call: c, verdict: verdict}
	p.review = history.Review{
		ID: rand.Text(), Source: string(s.Source), Skill: s.ID, Name: s.Name, Title: s.Title, Effect: string(s.Effect), Exact: c.exact,
		Expires: time.Now().Add(cmp.Or(t.agent.skills.reviewTime, reviewTime)), State: history.ReviewWaiting,
	}
	if request := c.adapted.Request; request != nil {
		p.review.Target = writtenOut(request)
	} else if s.Method != "" {
		p.review.Target = s.Method + " " + s.Path
	}
	words := t.skillPhrases()
	for _, v := range s.Schema.Values(c.args) {
		text := v.Text()
		if set, ok := v.Value.(bool); ok {
			text = map[bool]string{true: words.yes, false: words.no}[set]
		}
		p.review.Arguments = append(p.review.Arguments, history.ReviewArgument{Label: v.Label, Value: text, NotGiven: !v.Given(given)})
	}
	return p, t.agent.skills.gate.add(p)
}

// writtenOut is a request for its user to read, without the headers that only name a format.
func writtenOut(r *page.Request) string {
	text := r.Method + " " + r.URL
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		if name != "Accept" && name != "Content-Type" {
			text += "\n" + name + ": " + r.Headers[name]
		}
	}
	if r.Body != "" {
		text += "\n" + r.Body
	}
	return skill.Value{Value: text}.Text()
}

// decide takes the user's click. An approval is in the audit log before anything is sent.
func (a *Agent) decide(ctx context.Context, r Request, tab string, d *page.Decision) (page.SkillReply, error) {
	p, err := a.skills.gate.take(d.Review, reviewer{r.Domain, r.Principal.Owner(), tab}, d.Exact)
	if err != nil {
		return page.SkillReply{}, err
	}
	review := p.review
	review.State, err = a.judge(r, p, d.Approve)
	var result string
	switch {
	case p.verdict != nil:
		p.verdict <- review.State
	case review.State == history.ReviewApproved:
		result = publishedResult(a.carryOut(ctx, r, p.call, &review).Text, &review)
	default:
		result = publishedResult("", &review)
	}
	return page.SkillReply{Review: new(page.ReviewOf(&review)), Result: result}, err
}

func (a *Agent) judge(r Request, p *pending, approve bool) (history.ReviewState, error) {
	if time.Now().After(p.review.Expires) {
		return history.ReviewExpired, errNoReview
	}
	if !approve {
		a.auditOutcome(r, "refuse", &p.review)
		return history.ReviewRefused, nil
	}
	c, _, err := a.visible(r)
	if err == nil && (c.Domain.AccessOf(r.Principal) != catalog.AccessFull || !stillOffers(c, p.call.skill) || p.verdict == nil && !c.Domain.Skills.Publish) {
		err = fault.New(fault.Forbidden, "This action was changed or withdrawn while it waited, so nothing was sent. Ask again.")
	}
	if err == nil {
		err = a.store.Audit(r.Principal, audit.Event{Action: "approve", Domain: r.Domain, Object: p.review.Name, Values: []byte(p.review.Exact)})
	}
	if err != nil {
		return history.ReviewExpired, err
	}
	return history.ReviewApproved, nil
}

func stillOffers(c *catalog.Catalog, s *skill.Skill) bool {
	if s.Source == page.SourceRegistered {
		now := c.Tool(s.ID)
		return now != nil && reflect.DeepEqual(now.RuntimeSpec, s.Tool.RuntimeSpec)
	}
	rule := skill.RuleFor(c.Domain.Skills.Discovered, page.Skill{ID: s.ID, Method: s.Method, Path: s.Path})
	return (rule == nil || !rule.Block) && (s.Source != page.SourceObserved || c.Domain.Skills.Observes())
}

// carryOut sends an approved call, and settles its review.
func (a *Agent) carryOut(ctx context.Context, r Request, c *skillCall, review *history.Review) adapter.Outcome {
	if ctx.Err() != nil || c.hasLeft(ctx, r.Page) {
		review.State = history.ReviewExpired
		a.auditOutcome(r, "write_dropped", review)
		return adapter.Outcome{}
	}
	result, err := c.send(ctx, r.Page, review.ID)
	if review.State = history.ReviewDone; err != nil {
		review.State, review.Failure = history.ReviewFailed, skill.Line(fault.Message(err), maxRefusal)
		if ctx.Err() != nil {
			review.Failure = "Its reply was not waited for."
		}
	}
	a.auditOutcome(r, "write_"+string(review.State), review)
	return result
}

// hasLeft reports whether a page's tool would now act on another page, where the same name means another record.
func (c *skillCall) hasLeft(ctx context.Context, on Page) bool {
	if source := c.skill.Source; source != page.SourceWebMCP && source != page.SourceVOIX {
		return false
	}
	at, err := on.Probe(ctx, page.Probe{Private: c.domain.PrivateSelectors, Hints: c.domain.Hints})
	return err != nil || at.URL != c.url
}

func (a *Agent) auditOutcome(r Request, action string, review *history.Review) {
	if err := a.store.Audit(r.Principal, audit.Event{Action: action, Domain: r.Domain, Object: review.Name, Values: []byte(review.Exact)}); err != nil {
		a.log.Error("a review could not be audited", "action", action, "domain", r.Domain, "cause", err)
	}
}
