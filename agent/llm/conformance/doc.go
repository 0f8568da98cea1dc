// Package conformance holds the tests that every provider has to pass: on real servers
// for what a server does when it works, and on scripted ones for the ways in which it fails.
package conformance
