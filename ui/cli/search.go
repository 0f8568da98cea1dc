package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"lotse/store/fault"
	"lotse/ui/api"
)

// maxLine is the bytes kept of a line of input. It is far past the longest query,
// so a line that is cut here is still refused.
const maxLine = 64 << 10

type searchCommand struct {
	Flags    domainFlags   `embed:""`
	Embedder embedderFlags `embed:""`
	Limit    string        `placeholder:"N" help:"Hits for each query (default: 5)."`
	Query    []string      `arg:"" optional:"" help:"What to look for. With none, a query a line is read from standard input."`
}

func (c searchCommand) Run(ctx context.Context, in *invocation) error {
	domain, err := in.domain()
	if err != nil {
		return err
	}
	return in.withAPI(ctx, access{}, func(client *api.Client, _ bool) error {
		search := func(query string) (api.SearchReply, error) {
			return client.Search(ctx, domain, api.SearchRequest{Query: query, Locale: in.config.Locale, Limit: in.config.Limit})
		}
		// With no query, this shows an unknown domain before any input is awaited.
		found, err := search(strings.Join(c.Query, " "))
		if err != nil {
			return err
		}
		if len(c.Query) > 0 {
			return in.printHits(found, false)
		}
		return in.searchLines(ctx, search)
	})
}

// searchLines gives every line its reply, also a blank or a refused one, so that
// a script can pair them.
func (in *invocation) searchLines(ctx context.Context, search func(string) (api.SearchReply, error)) error {
	if !in.config.JSON && in.out.interactive {
		in.notes.printf("Reading a query a line from standard input.\n")
	}
	lines := bufio.NewReader(transform.NewReader(in.stdin, unicode.BOMOverride(transform.Nop)))
	refused := 0
	for n := 1; ; n++ {
		query, err := awaitLine(ctx, lines)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		found, err := search(query)
		if kind := fault.KindOf(err); kind == fault.TooLarge || kind == fault.Invalid {
			in.notes.printf("line %d: %v\n", n, err)
			refused++
			found = api.SearchReply{Query: query, Hits: []api.Hit{}}
		} else if err != nil {
			return err
		}
		if err := in.printHits(found, true); err != nil {
			return err
		}
	}
	if refused > 0 {
		return fmt.Errorf("%s could not be searched", count(refused, "line"))
	}
	return nil
}

// awaitLine gives up when ctx ends, though the read itself cannot be interrupted.
func awaitLine(ctx context.Context, r *bufio.Reader) (string, error) {
	var line []byte
	done := make(chan error, 1)
	go func() {
		for {
			part, more, err := r.ReadLine()
			line = append(line, part[:min(len(part), maxLine-len(line))]...)
			if errors.Is(err, io.EOF) && len(line) > 0 {
				err = nil
			}
			if !more {
				done <- err
				return
			}
		}
	}()
	select {
	case err := <-done:
		return string(line), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func sourceOf(hit api.Hit) string {
	if hit.Page > 0 {
		return fmt.Sprintf("%s, page %d", hit.Source, hit.Page)
	}
	return hit.Source
}

func (in *invocation) printHits(found api.SearchReply, withQuery bool) error {
	if in.config.JSON {
		return in.out.printJSON(found)
	}
	if withQuery {
		in.out.printf("? %s\n\n", found.Query)
	}
	if len(found.Hits) == 0 {
		in.out.printf("No passage matches.\n\n")
	}
	for i, hit := range found.Hits {
		in.out.printf("%d. %s [%s]\n   %s\n\n", i+1, heading(hit.Title, hit.Section), sourceOf(hit),
			strings.ReplaceAll(strings.TrimSpace(hit.Text), "\n", "\n   "))
	}
	return nil
}
