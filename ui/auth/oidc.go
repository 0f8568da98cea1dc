package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"lotse/installer/config"
	"lotse/store/account"
)

// provider is an OpenID Connect provider. It is first asked when somebody signs in, so Lotse starts without it.
type provider struct {
	*config.OIDC
	client *http.Client
	unseal func(name, host string) (string, error)
	log    *slog.Logger
	known  atomic.Pointer[oidc.Provider]
}

func newProvider(c config.Config, unseal func(name, host string) (string, error), log *slog.Logger) (*provider, error) {
	client, err := c.OIDCClient()
	return &provider{OIDC: c.SignIn.OIDC, client: client, unseal: unseal, log: log}, err
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.known.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	var keys struct {
		URL string `json:"jwks_uri"`
	}
	if err == nil {
		err = found.Claims(&keys)
	}
	if err != nil {
		return nil, causedBy{Unreachable, fmt.Errorf("reading the provider's settings: %w; check issuer and ca_file", err)}
	}
	for _, endpoint := range []string{found.Endpoint().TokenURL, keys.URL} {
		if _, named := p.Host(endpoint); !named {
			return nil, causedBy{Unreachable, fmt.Errorf("the provider has an endpoint at %q; add its origin to sign_in.oidc.hosts", endpoint)}
		}
	}
	if u, err := url.Parse(found.Endpoint().AuthURL); err != nil || !config.Confidential(u) {
		return nil, causedBy{Unreachable, errors.New("the provider's sign-in page is not on HTTPS; correct that at the provider")}
	}
	p.known.Store(found)
	return found, nil
}

func (p *provider) oauth(known *oidc.Provider, f flow) *oauth2.Config {
	return &oauth2.Config{ClientID: p.ClientID, Endpoint: known.Endpoint(), RedirectURL: f.Callback, Scopes: p.Scopes}
}

// begin returns where to send the browser.
func (p *provider) begin(ctx context.Context, f flow) (string, error) {
	known, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return p.oauth(known, f).AuthCodeURL(f.State, oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier)), nil
}

// finish trades the code for an identity. The provider's tokens are not kept.
func (p *provider) finish(ctx context.Context, f flow, answer url.Values) (Identity, error) {
	if refusal := answer.Get("error"); refusal == "access_denied" {
		return Identity{}, Declined
	} else if refusal != "" {
		return Identity{}, causedBy{BadAnswer, fmt.Errorf("the provider says %.60q: %.200q", refusal, answer.Get("error_description"))}
	}
	known, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	client := p.oauth(known, f)
	if p.ClientSecret == "" {
		client.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	} else {
		host, _ := p.Host(client.Endpoint.TokenURL)
		if client.ClientSecret, err = p.unseal(p.ClientSecret, host); err != nil {
			return Identity{}, causedBy{Unreachable, fmt.Errorf("client_secret: %w", err)}
		}
	}
	who, err := p.redeem(oidc.ClientContext(ctx, p.client), known, client, f, answer)
	if err != nil {
		return Identity{}, causedBy{BadAnswer, err}
	}
	return who, nil
}

func (p *provider) redeem(ctx context.Context, known *oidc.Provider, client *oauth2.Config, f flow, answer url.Values) (who Identity, err error) {
	if answer.Has("iss") && answer.Get("iss") != p.Issuer {
		return who, errors.New("the answer is from another issuer")
	}
	tokens, err := client.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(f.Verifier))
	if err != nil {
		return who, fmt.Errorf("redeeming the code: %w", err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	id, err := known.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	var said claims
	if err == nil {
		err = id.Claims(&said)
	}
	switch {
	case err != nil:
		return who, err
	case id.Nonce != f.Nonce:
		return who, errors.New("the ID token was made for another sign-in")
	case len(id.Audience) > 1 && cmp.Or(said.text("azp"), p.ClientID) != p.ClientID:
		return who, errors.New("the ID token was made for another client")
	}
	// Many providers keep all but the subject for their userinfo endpoint.
	if _, named := p.Host(known.UserInfoEndpoint()); named && (said.at(p.GroupsClaim) == nil || said.at(p.SubjectClaim) == nil) {
		if said, err = withUserInfo(ctx, known, tokens, said); err != nil {
			return who, fmt.Errorf("asking for userinfo: %w", err)
		}
	}
	if said.at("_claim_names."+p.GroupsClaim) != nil {
		p.log.Warn("the provider left out a person's groups, since they are too many; have it send only those assigned to Lotse")
	}
	who = Identity{
		Method: account.OIDC, Subject: said.text(p.SubjectClaim), Groups: said.list(p.GroupsClaim),
		Name: cmp.Or(said.text("name"), said.text("preferred_username"), said.text("email")),
	}
	if !usableSubject(who.Subject) {
		return who, fmt.Errorf("the provider gives no usable claim %q; check subject_claim and scopes", p.SubjectClaim)
	}
	if p.SubjectClaim == "email" && (said["email_verified"] == false || said["email_verified"] == "false") {
		return who, errors.New("the person's email address is not verified, so it cannot name them")
	}
	return who, nil
}

// withUserInfo adds the claims that the ID token lacks.
func withUserInfo(ctx context.Context, known *oidc.Provider, tokens *oauth2.Token, signed claims) (all claims, err error) {
	info, err := known.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, err
	}
	if info.Subject == "" || info.Subject != signed.text("sub") {
		return nil, errors.New("it is about somebody else")
	}
	if err := info.Claims(&all); err != nil {
		return nil, err
	}
	for name, value := range signed {
		all[name] = value
	}
	return all, nil
}

type claims map[string]any

// at takes a claim's whole name, which may be a URL, or a path with dots such as realm_access.roles.
func (c claims) at(name string) any {
	if value, ok := c[name]; ok {
		return value
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[first].(map[string]any); ok {
		return claims(inner).at(rest)
	}
	return nil
}

func (c claims) text(name string) string {
	text, _ := c.at(name).(string)
	return text
}

// list takes a list, one name, or an object whose keys are the names.
func (c claims) list(name string) (names []string) {
	switch value := c.at(name).(type) {
	case string:
		names = []string{value}
	case []any:
		for _, item := range value {
			text, _ := item.(string)
			names = append(names, text)
		}
	case map[string]any:
		for key := range value {
			names = append(names, key)
		}
	}
	return sorted(names)
}
