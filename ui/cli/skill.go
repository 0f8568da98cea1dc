package cli

// SkillCommands are part of the grammar.
type SkillCommands struct{}
