package bridge

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"lotse/bridge/signed"
	"lotse/store/account"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// keptMark begins a token that the browser keeps beyond its session.
const keptMark = "~"

// standing is who a session's user is, and on what grounds. It is replaced, never changed.
type standing struct {
	principal account.Principal
	identity  catalog.Identity
	// token is ours, and proof the application's.
	token, proof string
	// signedIn is what the panel calls a user of the organisation's sign-in.
	signedIn string
	// expires is zero for an anonymous user.
	expires time.Time
}

// identify finds the user by the domain's rules, and refuses one for whom it is off.
// With extend, a pass of the organisation's sign-in is replaced by one that lasts longer.
func (b *Bridge) identify(ctx context.Context, v visitor, d *catalog.Domain, token, proof string, extend bool) (*standing, error) {
	s := &standing{identity: d.Identity, proof: proof}
	switch now := time.Now(); d.Identity {
	case catalog.IdentitySigned:
		user, err := b.vouched(ctx, d, proof, now)
		if err != nil {
			return nil, err
		}
		s.principal = account.Principal{Kind: account.User, ID: "signed/" + d.ID + "/" + user.Subject, Name: user.Subject, Groups: user.Groups}
		s.expires = user.Expires.Add(signed.Skew)
	case catalog.IdentitySSO:
		p, ok := b.signer.open(v, token, now)
		if !ok {
			return nil, &refusal{
				Code: CodeSSO, Barred: true, SignIn: strings.TrimPrefix(SignInPath, "/") + "?domain=" + d.ID,
				Message: "The domain asks for the organisation's sign-in. Open the assistant, and sign in there.",
			}
		}
		s.token = token
		if until := min(now.Add(d.Users.TokenLife()).Unix(), p.Ends); p.Handover || extend && until > p.Expires {
			p.Expires, p.Handover = until, false
			s.token = b.signer.seal(v, p)
		}
		s.principal = account.Principal{Kind: account.User, ID: "sso/" + p.Subject, Name: p.Subject, Groups: p.Groups}
		s.signedIn, s.expires = cmp.Or(p.Name, p.Subject), time.Unix(p.Expires, 0)
	default:
		s.principal, s.token = b.signer.identify(d.ID, token, d.Users.KeepAnonymous)
	}
	s.principal.Address = v.address
	if d.AccessOf(s.principal) == catalog.AccessOff {
		return nil, refuse(CodeOff, "The assistant is switched off for this user. See users.access and users.groups in the domain.yaml of %q.", d.ID)
	}
	return s, nil
}

func (b *Bridge) vouched(ctx context.Context, d *catalog.Domain, proof string, now time.Time) (signed.User, error) {
	if proof == "" {
		return signed.User{}, refuse(CodeUnidentified, "The domain %q has `identity: signed`, and waits for the page to call lotse.identify(token).", d.ID)
	}
	user, err := b.verifier.Verify(ctx, d, proof, now)
	switch {
	case errors.Is(err, signed.ErrExpired):
		err = refuse(CodeExpired, "%s", err)
	case fault.KindOf(err) == fault.Forbidden:
		err = refuse(CodeIdentity, "%s", err)
	}
	return user, err
}

// signer issues anonymous identities. A token is a random id and a signature over
// that id and the domain, so the server keeps no list of them, and the id that is
// stored with a conversation is not enough to read it.
type signer []byte

// identify returns the token's user, or a new user with a new token. A kept token
// holds only while the domain keeps them: the next person may have it by now.
func (key signer) identify(domain, token string, keep bool) (account.Principal, string) {
	mark := ""
	if keep {
		mark = keptMark
	}
	id, _, _ := strings.Cut(token, ".")
	if !hmac.Equal([]byte(token), []byte(key.sign(domain, id))) || !keep && strings.HasPrefix(id, keptMark) {
		id = rand.Text()
	}
	id = strings.TrimPrefix(id, keptMark)
	return account.Principal{Kind: account.Anonymous, ID: id}, key.sign(domain, mark+id)
}

func (key signer) sign(domain, id string) string {
	return id + "." + base64.RawURLEncoding.EncodeToString(key.digest("anonymous", domain, id))
}

// handle lets a browser tell users apart. It admits nobody.
func (key signer) handle(domain string, p account.Principal) string {
	return base64.RawURLEncoding.EncodeToString(key.digest("handle", domain, p.Owner())[:12])
}

func (key signer) digest(parts ...string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return mac.Sum(nil)
}
