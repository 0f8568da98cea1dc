package catalog

// UserRules say how a domain's users prove who they are, and what they may do.
type UserRules struct{}

// Access is how much of the assistant a user gets.
type Access string

// The levels of access. Only AccessFull lets Lotse act, by a step or by a skill that may write.
const (
	AccessOff        Access = "off"
	AccessAnswerOnly Access = "answer-only"
	AccessTeachOnly  Access = "teach-only"
	AccessFull       Access = "full"
)

// AccessFor is the level of a user in those groups.
func (d *Domain) AccessFor(groups []string) Access { return AccessFull }

func (k *checker) userRules(at Path, d *Domain) {}
