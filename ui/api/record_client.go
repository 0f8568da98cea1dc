package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"lotse/store"
	"lotse/store/audit"
	"lotse/store/fault"
	"lotse/ui/reply"
)

// ExportAudit gives emit the entries of one domain, or with none of the whole log.
func (c *Client) ExportAudit(ctx context.Context, domain string, filter url.Values, emit func(audit.Line) error) error {
	path := "audit?" + filter.Encode()
	if domain != "" {
		path = domainPath(domain) + "/" + path
	}
	body, err := c.send(ctx, http.MethodGet, path, "", http.NoBody)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); err == nil; {
		var line struct {
			audit.Line
			reply.Failure
		}
		switch err = lines.Decode(&line); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			err = unreadable(http.StatusText(http.StatusOK), err)
		case line.Code != "":
			err = fault.New(line.Code, "The export broke off. %s", line.Message)
		default:
			err = emit(line.Line)
		}
	}
	return err
}

// VerifyAudit checks the chain, and that it holds head, if one is given.
func (c *Client) VerifyAudit(ctx context.Context, head string) (audit.Report, error) {
	return call[audit.Report](ctx, c, http.MethodGet, "audit/verify?head="+url.QueryEscape(head), nil)
}

// Erase returns when the person's bytes have left the data folder.
func (c *Client) Erase(ctx context.Context, r EraseRequest) (store.Erased, error) {
	return call[store.Erased](ctx, c, http.MethodPost, "erasures", r)
}

// Hold reads the hold with GET, puts it on with PUT, and lifts it with DELETE.
func (c *Client) Hold(ctx context.Context, method string) (store.Hold, error) {
	return call[store.Hold](ctx, c, method, "hold", nil)
}

// Secrets lists them, without their values.
func (c *Client) Secrets(ctx context.Context) ([]store.SecretInfo, error) {
	return call[[]store.SecretInfo](ctx, c, http.MethodGet, "secrets", nil)
}

func secretPath(name string) string {
	return "secrets/" + strings.ReplaceAll(url.PathEscape(name), ".", "%2E")
}

// SetSecret seals a value.
func (c *Client) SetSecret(ctx context.Context, name string, r SecretRequest) error {
	_, err := call[struct{}](ctx, c, http.MethodPut, secretPath(name), r)
	return err
}

// DeleteSecret removes one.
func (c *Client) DeleteSecret(ctx context.Context, name string) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, secretPath(name), nil)
	return err
}

// withPassphrase adds its header to each request.
type withPassphrase struct {
	http.RoundTripper
	passphrase string
}

func (t withPassphrase) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set(passphraseHeader, url.QueryEscape(t.passphrase))
	return t.RoundTripper.RoundTrip(r)
}

// Backup copies a backup to w. Only store.CheckBackup tells that it is whole.
func (c *Client) Backup(ctx context.Context, passphrase string, w io.Writer) error {
	return (&Client{withPassphrase{c.transport, passphrase}}).stream(ctx, http.MethodPost, "backup", http.NoBody, w)
}

// Restore has the service swap a backup in.
func (c *Client) Restore(ctx context.Context, passphrase string, r io.Reader) (done store.Restored, err error) {
	body, err := (&Client{withPassphrase{c.transport, passphrase}}).send(ctx, http.MethodPost, "restore", "application/gzip", r)
	if err != nil {
		return done, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&done)
	return done, err
}
