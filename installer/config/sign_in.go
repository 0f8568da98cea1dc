package config

// SignIn is how staff and users prove who they are.
type SignIn struct{}

func signInKeys() []key { return nil }
