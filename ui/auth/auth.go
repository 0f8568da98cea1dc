// Package auth knows who is behind a request.
package auth
