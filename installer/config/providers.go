package config

// Providers are the model servers beside Ollama, and what is masked before them.
type Providers struct{}

func providersKeys() []key { return nil }
