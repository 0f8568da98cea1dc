package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"lotse/store"
	"lotse/store/catalog"
	"lotse/store/fault"
	"lotse/ui/reply"
)

// Client calls the API. A refusal comes back as the fault that it was.
type Client struct {
	transport http.RoundTripper
}

// Over returns a client of the service that dial reaches.
func Over(dial func(context.Context) (net.Conn, error)) *Client {
	return &Client{&http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
		// An idle connection would hold up the service's shutdown, and a new one costs nothing.
		DisableKeepAlives: true,
	}}
}

// Within returns a client that calls the handler directly. A call returns only
// when the handler has, even if its context ends, so the store can then be closed.
func Within(h http.Handler) *Client { return &Client{direct{h}} }

// Status returns the service's settings.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, http.MethodGet, "status", nil)
}

// Catalog returns a domain's whole content.
func (c *Client) Catalog(ctx context.Context, domain string) (*catalog.Catalog, error) {
	return call[*catalog.Catalog](ctx, c, http.MethodGet, domainPath(domain), nil)
}

// Apply returns when the content is stored and can be searched.
func (c *Client) Apply(ctx context.Context, r ApplyRequest) (store.Changes, error) {
	return call[store.Changes](ctx, c, http.MethodPut, domainPath(r.Catalog.Domain.ID), r)
}

// Ask runs a turn. If ctx ends first, the turn is stored as stopped.
func (c *Client) Ask(ctx context.Context, domain string, r AskRequest) (AskReply, error) {
	return call[AskReply](ctx, c, http.MethodPost, domainPath(domain)+"/ask", r)
}

// Search finds passages.
func (c *Client) Search(ctx context.Context, domain string, r SearchRequest) (SearchReply, error) {
	return call[SearchReply](ctx, c, http.MethodPost, domainPath(domain)+"/search", r)
}

// domainPath escapes dots too, so that a mistyped ".." is an unknown domain and not a redirect.
func domainPath(id string) string {
	return "domains/" + strings.ReplaceAll(url.PathEscape(id), ".", "%2E")
}

func call[T any](ctx context.Context, c *Client, method, path string, body any) (result T, err error) {
	var data []byte
	if body != nil {
		if data, err = json.Marshal(body); err != nil {
			return result, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://lotse/api/v1/"+path, bytes.NewReader(data))
	if err != nil {
		return result, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return result, fmt.Errorf("the service did not answer (%w); look at its log, and try again", err)
	}
	defer response.Body.Close()

	var failure reply.Failure
	into := any(&result)
	if response.StatusCode != http.StatusOK {
		into = &failure
	}
	if err := json.NewDecoder(response.Body).Decode(into); err != nil {
		return result, fmt.Errorf("the service's reply (%s) cannot be read: %w; if Lotse was upgraded, restart the service", response.Status, err)
	}
	if response.StatusCode != http.StatusOK {
		return result, &fault.Error{Kind: failure.Code, Message: failure.Message}
	}
	return result, nil
}

type direct struct{ handler http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	d.handler.ServeHTTP(w, r)
	return &http.Response{StatusCode: w.status, Status: http.StatusText(w.status), Header: w.header, Body: io.NopCloser(&w.Buffer)}, nil
}

type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
