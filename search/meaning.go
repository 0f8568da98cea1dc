package search

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lotse/store"
	"lotse/store/fault"
)

// Embedder turns text into vectors.
type Embedder interface {
	// Identity changes whenever the same text would get another vector. It is a
	// fault.NotFound while the model is not installed.
	Identity(ctx context.Context) (string, error)
	EmbedQuery(ctx context.Context, query string) ([]float32, error)
	// EmbedTexts returns a vector for each text, and cuts one that is too long.
	EmbedTexts(ctx context.Context, texts []Text) ([][]float32, error)
}

// Text is something that a query may find.
type Text struct{ Title, Body string }

const (
	// A user waits patience for the Embedder, and then gets what words find. The
	// request goes on up to embedLimit, since it may be loading the model.
	patience   = 1500 * time.Millisecond
	embedLimit = 2 * time.Minute
	// commandPatience holds where Run does not, so that a command's result does not depend on a cold start.
	commandPatience = 20 * time.Second
	// rest is how long questions do without the Embedder after it has failed.
	rest = 10 * time.Second

	maxCached = 4096
)

// unrelatedTexts show how close a model puts a query to texts that have nothing to
// do with it. That is about 0 for some models, and over 0.7 for others.
func unrelatedTexts() []string {
	return []string{
		"The recipe calls for two ripe pears and a pinch of cinnamon.",
		"Migrating cranes rest on the marsh for some weeks in autumn.",
		"The second movement of the symphony opens with a solo oboe.",
		"A glacier carves its valley over many thousands of years.",
		"The goalkeeper saved a penalty shortly before half-time.",
		"Die Großmutter strickte einen Schal aus blauer Wolle.",
		"Los pescadores volvieron al puerto antes de la tormenta.",
		"Moss grows thickest on the shaded side of the old wall.",
	}
}

// meaning stands between questions and the Embedder, so that they never wait long for it.
type meaning struct {
	x        *Index
	embedder Embedder
	// served is set while Run keeps vectors up to date.
	served atomic.Bool
	// lastAsked is when a question last needed the Embedder, in Unix nanoseconds.
	lastAsked atomic.Int64

	mu sync.Mutex
	// model is the Embedder's identity, and empty while that is unknown.
	model string
	// trouble is why the Embedder last failed, and empty once it works.
	trouble   string
	restUntil time.Time
	// lost is set while the Embedder cannot even say which model it is.
	lost bool
	// overdue counts the requests that have outlasted their asker's patience.
	overdue int
	// cached and older are two generations of vectors of queries and short texts.
	cached, older map[store.VectorKey]vector
}

func newMeaning(x *Index, e Embedder) *meaning {
	return &meaning{x: x, embedder: e, cached: map[store.VectorKey]vector{}}
}

// identify asks the Embedder which model it is now.
func (m *meaning) identify(ctx context.Context) (string, error) {
	model, err := m.embedder.Identity(ctx)
	if err != nil {
		_ = m.failed(ctx, err) // It is returned below.
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		m.lost = true
		return "", err
	}
	if m.lost {
		m.lost, m.trouble, m.restUntil = false, "", time.Time{}
	}
	if m.model != model {
		m.model, m.cached, m.older = model, map[store.VectorKey]vector{}, nil
		m.x.log.Info("searching by meaning too", "embedder", model)
	}
	return model, nil
}

func (m *meaning) identity(ctx context.Context) (string, error) {
	if model, _ := m.state(); model != "" {
		return model, nil
	}
	return m.identify(ctx)
}

func (m *meaning) state() (model, trouble string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.model, m.trouble
}

// failed logs a trouble once, however long it lasts.
func (m *meaning) failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	absent := fault.KindOf(err) == fault.NotFound
	switch {
	case m.trouble != "":
	case absent || m.model == "":
		m.x.log.Info("searching by words alone", "why", err)
	default:
		m.x.log.Warn("searching by words alone until the embedding model answers", "why", err)
	}
	if absent {
		m.model = ""
	}
	m.trouble, m.restUntil = err.Error(), time.Now().Add(rest)
	return err
}

func (m *meaning) worked() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.trouble, m.restUntil = "", time.Time{}
}

func (m *meaning) embedTexts(ctx context.Context, texts []Text) ([]vector, error) {
	limited, cancel := context.WithTimeout(ctx, embedLimit)
	defer cancel()
	values, err := m.embedder.EmbedTexts(limited, texts)
	if err == nil && len(values) != len(texts) {
		err = fmt.Errorf("the embedding model gave %d vectors for %d texts", len(values), len(texts))
	}
	if err != nil {
		return nil, m.failed(ctx, err)
	}
	m.worked()
	vectors := make([]vector, len(values))
	for i := range values {
		vectors[i] = newVector(values[i])
	}
	return vectors, nil
}

// asked is a query with its vector, and those of the texts that came with it.
type asked struct {
	model string
	query vector
	texts []vector
	// unrelated is the query's cosine with a text that has nothing to do with it.
	unrelated float32
}

// closeness is Passage.Meaning.
func (a *asked) closeness(v vector) float32 {
	return min(max((a.query.cosine(v)-a.unrelated)/max(1-a.unrelated, 0.01), 0), 1)
}

// ask reports false if the Embedder is down or slow. What arrives late is cached for the next question.
func (m *meaning) ask(ctx context.Context, query string, texts []string) (*asked, bool) {
	m.mu.Lock()
	resting := m.overdue > 0 || time.Now().Before(m.restUntil) || (m.served.Load() && m.model == "")
	m.mu.Unlock()
	if resting {
		return nil, false
	}
	done := make(chan *asked, 1)
	go func() { done <- m.embedAsked(query, texts) }()
	wait := commandPatience
	if m.served.Load() {
		wait = patience
	}
	select {
	case a := <-done:
		return a, a != nil
	case <-ctx.Done():
	case <-time.After(wait):
		m.countOverdue(1)
		go func() {
			<-done
			m.countOverdue(-1)
		}()
	}
	return nil, false
}

func (m *meaning) countOverdue(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.overdue += n
}

func (m *meaning) embedAsked(query string, texts []string) *asked {
	ctx := m.x.life
	model, err := m.identity(ctx)
	if err != nil {
		return nil
	}
	vectors, err := m.shortTexts(ctx, model, slices.Concat(texts, unrelatedTexts()))
	if err != nil {
		return nil
	}
	a := &asked{model: model, texts: vectors[:len(texts)]}
	key := Text{Title: model + "?", Body: query}.key()
	if a.query = m.recall(key); a.query == nil && query != "" {
		m.lastAsked.Store(time.Now().UnixNano())
		limited, cancel := context.WithTimeout(ctx, embedLimit)
		defer cancel()
		values, err := m.embedder.EmbedQuery(limited, query)
		if err != nil {
			_ = m.failed(ctx, err) // It is logged, and the question goes on.
			return nil
		}
		m.worked()
		a.query = newVector(values)
		m.remember(key, a.query)
	}
	for _, v := range vectors[len(texts):] {
		a.unrelated += a.query.cosine(v) / float32(len(vectors)-len(texts))
	}
	return a
}

func (m *meaning) shortTexts(ctx context.Context, model string, texts []string) ([]vector, error) {
	vectors := make([]vector, len(texts))
	key := func(i int) store.VectorKey { return Text{Title: model, Body: texts[i]}.key() }
	var missing []int
	for i := range texts {
		if vectors[i] = m.recall(key(i)); vectors[i] == nil {
			missing = append(missing, i)
		}
	}
	for part := range slices.Chunk(missing, maxBatch) {
		batch := make([]Text, len(part))
		for j, i := range part {
			batch[j].Body = texts[i]
		}
		made, err := m.embedTexts(ctx, batch)
		if err != nil {
			return nil, err
		}
		for j, i := range part {
			vectors[i] = made[j]
			m.remember(key(i), made[j])
		}
	}
	return vectors, nil
}

func (m *meaning) recall(key store.VectorKey) vector {
	m.mu.Lock()
	defer m.mu.Unlock()
	if v := m.older[key]; v != nil {
		m.cached[key] = v
	}
	return m.cached[key]
}

func (m *meaning) remember(key store.VectorKey, v vector) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.cached) >= maxCached {
		m.cached, m.older = map[store.VectorKey]vector{}, m.cached
	}
	m.cached[key] = v
}

// Rank returns how close each short text is to a question, on the scale of
// Passage.Meaning. It reports false with no Embedder, and while that is down or
// slow. The texts' vectors are cached, and a blank question only fills that cache.
func (x *Index) Rank(ctx context.Context, question string, texts []string) ([]float64, bool) {
	if x.meaning == nil || len(texts) == 0 || len(texts) > maxCached {
		return nil, false
	}
	a, ok := x.meaning.ask(ctx, question, texts)
	if !ok || a.query == nil {
		return nil, false
	}
	closeness := make([]float64, len(texts))
	for i, v := range a.texts {
		closeness[i] = float64(a.closeness(v))
	}
	return closeness, true
}
