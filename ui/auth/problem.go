package auth

import (
	"maps"
	"slices"

	"lotse/store/fault"
	"lotse/ui/reply"
)

// Problem is a refusal that a page can put into its reader's language. To anybody else it is a fault.
type Problem string

// The problems.
const (
	SignedOut     Problem = "signed_out"
	BadToken      Problem = "bad_token"
	WrongPassword Problem = "wrong_password"
	Throttled     Problem = "throttled"
	NoRole        Problem = "no_role"
	Forged        Problem = "forged"
	Unreachable   Problem = "unreachable"
	Declined      Problem = "declined"
	BadAnswer     Problem = "bad_answer"
	StaleFlow     Problem = "stale_flow"
	StaleLink     Problem = "stale_link"
	NotOffered    Problem = "not_offered"
	BadLogin      Problem = "bad_login"
	LoginTaken    Problem = "login_taken"
	WeakPassword  Problem = "weak_password"
	BadTokenName  Problem = "bad_token_name"
	BadTokenDays  Problem = "bad_token_days"
	BadScope      Problem = "bad_scope"
	TooManyTokens Problem = "too_many_tokens"
)

func problems() map[Problem]fault.Error {
	of := func(kind fault.Kind, message string) fault.Error { return fault.Error{Kind: kind, Message: message} }
	return map[Problem]fault.Error{
		SignedOut:     of(reply.Unauthenticated, "This needs credentials. Send `Authorization: Bearer TOKEN`, with a token from `lotse token create`."),
		BadToken:      of(reply.Unauthenticated, "The token is unknown, has expired or was revoked. Make another with `lotse token create`."),
		WrongPassword: of(reply.Unauthenticated, "The name or the password is wrong."),
		Throttled:     of(fault.Busy, "Too many sign-ins have failed. Wait three minutes."),
		NoRole:        of(fault.Forbidden, "This account has no role. Ask an admin for one."),
		Forged:        of(fault.Forbidden, "The request does not come from Lotse's own pages. With a session, send X-CSRF-Token as /api/v1/me gives it."),
		Unreachable:   of(fault.Unavailable, "The sign-in service cannot be used. The server's log has the details."),
		Declined:      of(fault.Forbidden, "The sign-in service declined."),
		BadAnswer:     of(fault.Forbidden, "The sign-in service's answer was not accepted. The server's log has the details."),
		StaleFlow:     of(fault.Invalid, "The sign-in took too long, or began in another browser. Begin again."),
		StaleLink:     of(fault.NotFound, "The link has been used, or has expired. Ask for another."),
		NotOffered:    of(fault.NotFound, "This way of signing in is switched off. See sign_in in the configuration."),
		BadLogin:      of(fault.Invalid, "This cannot be a user's name. Give up to 100 letters, digits and .-_@, or ldap:NAME, oidc:SUBJECT or proxy:NAME."),
		LoginTaken:    of(fault.Conflict, "There is already a user of this name. Choose another, or use `lotse user reset` or `lotse user grant`."),
		WeakPassword:  of(fault.Invalid, "This password will not do. Give 12 to 256 characters, five of them different, and not the user's name."),
		BadTokenName:  of(fault.Invalid, "A token needs a name of up to 60 characters that its owner's other tokens do not have. Choose another."),
		BadTokenDays:  of(fault.Invalid, "A token lasts from 1 to 366 days. Choose a number in that range."),
		BadScope:      of(fault.Forbidden, "A token needs 1 to 100 roles, and only roles that its owner has. Name others."),
		TooManyTokens: of(fault.Conflict, "An owner may have 100 tokens. Revoke one first."),
	}
}

// Problems lists them all.
func Problems() []Problem { return slices.Sorted(maps.Keys(problems())) }

func (p Problem) Error() string { return problems()[p].Message }

func (p Problem) Unwrap() error {
	f := problems()[p]
	return &f
}

// causedBy gives a problem the detail that only the log may have.
type causedBy struct {
	Problem
	cause error
}

func (c causedBy) Error() string { return c.cause.Error() }
func (c causedBy) Unwrap() error { return c.Problem }
