// Package account says who is reading or writing.
package account

// Kind is how a principal came to be known.
type Kind string

// The kinds of principal.
const (
	// Anonymous is a user of the panel, known only by a token that the server issued.
	Anonymous Kind = "anonymous"
	// Operator is whoever can open the data folder: the command line.
	Operator Kind = "operator"
)

// Principal accompanies every read, and is the actor of every write.
type Principal struct {
	Kind   Kind     `json:"kind"`
	ID     string   `json:"id"`
	Groups []string `json:"groups,omitempty"`
}

// CommandLine is the principal of the commands.
func CommandLine() Principal { return Principal{Kind: Operator, ID: "cli"} }

// Owner is the key under which the principal's own records are kept.
func (p Principal) Owner() string { return string(p.Kind) + ":" + p.ID }
