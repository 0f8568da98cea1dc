package page

import (
	"encoding/json"
	"time"

	"lotse/store/history"
)

// Discover asks the page for its skills.
type Discover struct {
	// Observe is false where the author has switched observed requests off.
	Observe bool   `json:"observe,omitempty"`
	Hints   string `json:"hints,omitempty"`
	// Private selects the regions whose tools and contexts do not exist.
	Private []string `json:"private,omitempty"`
}

// Discovery is what a page offers now.
type Discovery struct {
	Skills []Skill `json:"skills,omitempty"`
	// Context is the text of VOIX's context elements.
	Context []string `json:"context,omitempty"`
	// HintsProblem says where and why the hints file is broken.
	HintsProblem string `json:"hints_problem,omitempty"`
}

// SkillSource is where a skill comes from.
type SkillSource string

// The sources. A page never reports SourceRegistered.
const (
	SourceRegistered SkillSource = "registered"
	SourceObserved   SkillSource = "observed"
	SourceHints      SkillSource = "hints"
	SourceWebMCP     SkillSource = "webmcp"
	SourceVOIX       SkillSource = "voix"
)

// Skill is something that a page can do. It holds shapes, never values.
type Skill struct {
	Source SkillSource `json:"source"`
	// ID is unique in its source and the same on every page load: a tool's name, an
	// operation's id, or "GET /api/items/{id}" and "POST /graphql#Operation" for an observed request.
	ID          string `json:"id"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Effect is read, write or unknown.
	Effect string `json:"effect"`
	// Method and Path, a template, are set for a request.
	Method string          `json:"method,omitempty"`
	Path   string          `json:"path,omitempty"`
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Invoke has the page run a skill of its own, or send a registered Tool's Request. It is never sent twice.
type Invoke struct {
	Source  SkillSource    `json:"source"`
	ID      string         `json:"id"`
	Args    map[string]any `json:"args,omitempty"`
	Request *Request       `json:"request,omitempty"`
	// Review is the id of the approval, unless the skill only reads.
	Review string `json:"review,omitempty"`
	// Reclassified is true where it is by the author's word that the skill only reads.
	Reclassified bool `json:"reclassified,omitempty"`
}

// Request is an HTTP request with all its arguments in place.
type Request struct {
	Method string `json:"method"`
	// URL is whole, or a path on the page's origin.
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
}

// Response is what came of an Invoke, without credentials.
type Response struct {
	// Status and Type, the media type, are set for an HTTP reply.
	Status int    `json:"status,omitempty"`
	Type   string `json:"type,omitempty"`
	Body   string `json:"body,omitempty"`
	// Cut is true where Body is only the beginning.
	Cut bool `json:"cut,omitempty"`
	// Filled is true where a form got the values, and its user is yet to send it.
	Filled bool `json:"filled,omitempty"`
	// Failure says why there is no reply.
	Failure string `json:"failure,omitempty"`
}

// Review is a call that may write, and waits for the user. It is sent again when its state changes.
type Review struct {
	ID        string           `json:"id"`
	Source    SkillSource      `json:"source"`
	Skill     string           `json:"skill"`
	Title     string           `json:"title"`
	Effect    string           `json:"effect"`
	Arguments []ReviewArgument `json:"arguments,omitempty"`
	// Exact is the arguments as JSON, byte for byte, and Target the method and path, where the user may know them.
	// For a Tool that the page sends, Target is the whole request.
	Exact   string    `json:"exact"`
	Target  string    `json:"target,omitempty"`
	Expires time.Time `json:"expires"`
	// State is waiting, approved, refused, expired, done or failed.
	State string `json:"state"`
}

// ReviewOf is a stored review as its user sees it.
func ReviewOf(r *history.Review) Review {
	shown := Review{
		ID: r.ID, Source: SkillSource(r.Source), Skill: r.Skill, Title: r.Title, Effect: r.Effect,
		Exact: r.Exact, Target: r.Target, Expires: r.Expires, State: string(r.State),
	}
	for _, a := range r.Arguments {
		shown.Arguments = append(shown.Arguments, ReviewArgument(a))
	}
	return shown
}

// ReviewArgument is an argument in words.
type ReviewArgument struct {
	Label string `json:"label"`
	Value string `json:"value"`
	// NotGiven marks a value that the user never gave.
	NotGiven bool `json:"not_given,omitempty"`
}

// SkillRequest is from the browser. One field is set.
type SkillRequest struct {
	Decide *Decision `json:"decide,omitempty"`
	// Published asks for the Tools that the domain publishes through WebMCP.
	Published bool `json:"published,omitempty"`
	// Call runs one of those for another agent. It is reviewed like any other.
	Call *PublishedCall `json:"call,omitempty"`
}

// Decision answers a Review, and repeats the Exact that was shown.
type Decision struct {
	Review  string `json:"review"`
	Exact   string `json:"exact"`
	Approve bool   `json:"approve,omitempty"`
}

// PublishedCall names a published Tool and its arguments.
type PublishedCall struct {
	Name string         `json:"name"`
	Args map[string]any `json:"args,omitempty"`
}

// SkillReply answers a SkillRequest.
type SkillReply struct {
	Published []Skill `json:"published,omitempty"`
	// Review answers a Decision, and a Call that may write. The reply to that Call's Decision brings the Result.
	Review *Review `json:"review,omitempty"`
	Result string  `json:"result,omitempty"`
}

// SkillSetup is what a page needs to know of skills before any turn.
type SkillSetup struct {
	// NoObserve has the page stop watching requests, and forget those that it saw.
	NoObserve bool `json:"no_observe,omitempty"`
	// Publish has the page offer the domain's plans and Tools through WebMCP.
	Publish bool `json:"publish,omitempty"`
}
