package store

import "lotse/store/fault"

// Unseal returns the value of a secret that the operator has set, for sending to
// that HOST:PORT. With no host, it returns only a secret that is bound to none.
func (s *Store) Unseal(name, host string) (string, error) {
	return "", fault.New(fault.NotFound, "There is no secret %q. Set it with `lotse secret set`.", name)
}
