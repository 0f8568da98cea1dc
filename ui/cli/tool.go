package cli

// ToolCommands are part of the grammar.
type ToolCommands struct{}
