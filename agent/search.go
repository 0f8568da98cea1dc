package agent

import (
	"context"

	"lotse/search"
	"lotse/store/catalog"
)

// Search returns the passages of Knowledge that best match a query.
func (a *Agent) Search(ctx context.Context, r Request, query string, limit int) ([]search.Passage, error) {
	c, _, err := a.visible(r.speaking(query))
	if err != nil {
		return nil, err
	}
	return a.search(ctx, r, c, query, limit)
}

func (a *Agent) search(ctx context.Context, r Request, visible *catalog.Catalog, query string, limit int) ([]search.Passage, error) {
	whole, err := a.store.Catalog(r.Principal, r.Domain)
	if err != nil {
		return nil, err
	}
	if err := a.index.Sync(whole); err != nil {
		return nil, err
	}
	return a.index.Search(ctx, visible, query, limit)
}
