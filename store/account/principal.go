// Package account says who is reading or writing.
package account

// Kind is how a principal came to be known.
type Kind string

// The kinds of principal.
const (
	// Anonymous is a user of the panel, known only by a token that the server issued.
	Anonymous Kind = "anonymous"
	// User is a user of the panel whom the application or the organisation's sign-in vouches for.
	User Kind = "user"
	// Staff has signed in to the backoffice, or holds an API token.
	Staff Kind = "staff"
	// Operator is whoever can open the data folder: the command line.
	Operator Kind = "operator"
)

// Principal accompanies every read, and is the actor of every write.
type Principal struct {
	Kind   Kind     `json:"kind"`
	ID     string   `json:"id"`
	Groups []string `json:"groups,omitempty"`
	// Name is what a person is called by whoever vouches for them: a login, or a token's subject.
	Name string `json:"name,omitempty"`
	// Address is the client's IP address. It is empty for the command line.
	Address string  `json:"-"`
	Grants  []Grant `json:"grants,omitempty"`
}

// CommandLine is the principal of the commands.
func CommandLine() Principal { return Principal{Kind: Operator, ID: "cli"} }

// Owner is the key under which the principal's own records are kept.
func (p Principal) Owner() string { return string(p.Kind) + ":" + p.ID }
