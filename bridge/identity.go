package bridge

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"lotse/store/account"
)

// signer issues anonymous identities. A token is a random id and a signature over
// that id and the domain, so the server keeps no list of them, and the id that is
// stored with a conversation is not enough to read it.
type signer []byte

// identify returns the token's user, or a new user with a new token.
func (key signer) identify(domain, token string) (account.Principal, string) {
	id, _, _ := strings.Cut(token, ".")
	if !hmac.Equal([]byte(token), []byte(key.sign(domain, id))) {
		id = rand.Text()
		token = key.sign(domain, id)
	}
	return account.Principal{Kind: account.Anonymous, ID: id}, token
}

func (key signer) sign(domain, id string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("anonymous\x00" + domain + "\x00" + id))
	return id + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
