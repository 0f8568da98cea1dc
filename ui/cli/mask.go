package cli

// MaskCommands are part of the grammar.
type MaskCommands struct{}
