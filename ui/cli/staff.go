package cli

// StaffCommands are part of the grammar.
type StaffCommands struct{}
