package config

// Retention says how long records are kept.
type Retention struct{}

func retentionKeys() []key { return nil }
