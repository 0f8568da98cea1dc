package config

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const maxKeySet = 256 << 10

// Users is what the operator allows for the sign-in of the panel's users.
type Users struct {
	// JWKSOrigins are where a domain may fetch an application's public keys.
	JWKSOrigins []jwksOrigin
}

type jwksOrigin string

func (o jwksOrigin) check() error {
	u, err := url.Parse(string(o))
	if err != nil || u.Hostname() == "" || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || strings.Contains(u.Host, "*") {
		return errors.New("give an origin with no path or wildcard, such as https://app.example.org")
	}
	if !Confidential(u) || u.Scheme != "https" && u.Scheme != "http" {
		return errors.New("whoever can change the keys on their way can pose as any user; use https, or http only on this machine")
	}
	return nil
}

func usersKeys() []key {
	return []key{listOf("jwks_origins", func(c *Config) *[]jwksOrigin { return &c.Users.JWKSOrigins })}
}

// ErrJWKSOrigin is the error of FetchJWKS for an address that the operator has not allowed.
var ErrJWKSOrigin = errors.New("the origin is not among jwks_origins")

// FetchJWKS returns the body at an address of one of the allowed origins.
func (c Config) FetchJWKS(ctx context.Context, location string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(c.Users.JWKSOrigins, func(o jwksOrigin) bool {
		u, err := url.Parse(string(o))
		return err == nil && u.Scheme == request.URL.Scheme && address(u) == address(request.URL)
	}) {
		return nil, ErrJWKSOrigin
	}
	request.Close = true
	request.Header.Set("Accept", "application/jwk-set+json, application/json")
	response, err := c.clientFor(location).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxKeySet+1))
	if len(body) > maxKeySet {
		return nil, fmt.Errorf("the reply is larger than the limit of %d bytes", maxKeySet)
	}
	return body, err
}
