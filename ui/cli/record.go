package cli

// RecordCommands are part of the grammar.
type RecordCommands struct{}
