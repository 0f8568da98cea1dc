// Package eval measures the agent's answers on a real model. It has only tests,
// which `make eval` runs under the eval build tag.
package eval
