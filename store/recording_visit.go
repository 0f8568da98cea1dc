package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"lotse/store/account"
	"lotse/store/audit"
	"lotse/store/history"
)

const (
	// visitLife is how long a visit outlasts its last use.
	visitLife = 8 * time.Hour
	// maxHeld is the bytes of all visits. Past it, those that were used longest ago end.
	maxHeld = 128 << 20
	// maxHeldEach bounds one visit's conversations, and its runs.
	maxHeldEach = 100
)

type visitKey struct{ owner, domain string }

// visit is what one user has in one domain that is not recorded in their name.
type visit struct {
	// used and size are guarded by visits.mu.
	used time.Time
	size int

	mu   sync.Mutex
	salt audit.Key
	// Both are newest first.
	conversations []*heldConversation
	runs          []*heldRun
}

// heldConversation has its turns as JSON, so that no caller shares them.
type heldConversation struct {
	history.Conversation
	// unrecorded stays set if the domain later records more.
	unrecorded bool
	ids        []string
	turns      []json.RawMessage
}

type heldRun struct {
	id, tab, conversation string
	unrecorded            bool
	data                  json.RawMessage
}

type visits struct {
	mu   sync.Mutex
	all  map[visitKey]*visit
	size int
}

// enter locks the principal's visit until leave is called. Unless it is to begin one, it may return an empty stand-in.
func (vs *visits) enter(p account.Principal, domain string, begin bool) (v *visit, leave func()) {
	key, now := visitKey{p.Owner(), domain}, time.Now()
	vs.mu.Lock()
	if v = vs.all[key]; v != nil && now.Sub(v.used) > visitLife {
		vs.drop(key)
		v = nil
	}
	if v == nil && !begin {
		vs.mu.Unlock()
		return &visit{}, func() {}
	}
	if v == nil {
		v = &visit{salt: newKey()}
		vs.all[key] = v
	}
	v.used = now
	vs.mu.Unlock()
	v.mu.Lock()
	return v, func() {
		defer v.mu.Unlock()
		vs.resize(key, v, v.trim())
	}
}

func (vs *visits) resize(key visitKey, v *visit, size int) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.all[key] == v {
		vs.size, v.size = vs.size+size-v.size, size
	}
	if vs.size <= maxHeld {
		return
	}
	oldest := slices.SortedFunc(maps.Keys(vs.all), func(a, b visitKey) int { return vs.all[a].used.Compare(vs.all[b].used) })
	for i := 0; vs.size > maxHeld/10*9; i++ {
		vs.drop(oldest[i])
	}
}

func (vs *visits) drop(key visitKey) {
	vs.size -= vs.all[key].size
	delete(vs.all, key)
}

// end ends the visits that are idle, or for which ended is true.
func (vs *visits) end(ended func(visitKey) bool) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	for key, v := range vs.all {
		if time.Since(v.used) > visitLife || ended(key) {
			vs.drop(key)
		}
	}
}

func (vs *visits) keys() []visitKey {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	return slices.Collect(maps.Keys(vs.all))
}

// trim drops the oldest of too many, and returns the visit's size. No visit takes more than a tenth of the room.
func (v *visit) trim() int {
	const overhead = 512
	size := overhead
	for i, r := range v.runs {
		if size += overhead + len(r.data); i == maxHeldEach || i > 0 && size > maxHeld/20 {
			v.runs = slices.Delete(v.runs, i, len(v.runs))
			break
		}
	}
	for i, c := range v.conversations {
		more := overhead
		for _, turn := range c.turns {
			more += len(turn)
		}
		if i == maxHeldEach || size+more > maxHeld/10 {
			v.conversations = slices.Delete(v.conversations, i, len(v.conversations))
			break
		}
		size += more
	}
	return size
}

// alias is the id of a copy on disk.
func (v *visit) alias(id string) string {
	if id == "" {
		return ""
	}
	return v.salt.Sum(audit.AsDigest, []byte(id))[:32]
}

func (v *visit) conversation(id string) *heldConversation {
	if at := slices.IndexFunc(v.conversations, func(c *heldConversation) bool { return c.ID == id }); at >= 0 {
		return v.conversations[at]
	}
	return nil
}

func (v *visit) run(id string) *heldRun {
	if at := slices.IndexFunc(v.runs, func(r *heldRun) bool { return r.id == id }); at >= 0 {
		return v.runs[at]
	}
	return nil
}

// copies are the scopes of what was stored of one conversation, or with none of the whole visit.
func (v *visit) copies(domain, conversation string) (scopes []scope) {
	add := func(id string) {
		if sc := (scope{Owner: v.copyOwner(id).Owner(), Domain: domain}); (conversation == "" || id == conversation) && !slices.Contains(scopes, sc) {
			scopes = append(scopes, sc)
		}
	}
	for _, c := range v.conversations {
		add(c.ID)
	}
	for _, r := range v.runs {
		add(cmp.Or(r.conversation, r.id))
	}
	return scopes
}

func (c *heldConversation) turn(id string) (t history.Turn, found bool) {
	at := slices.Index(c.ids, id)
	found = at >= 0 && json.Unmarshal(c.turns[at], &t) == nil
	return t, found
}

func (c *heldConversation) put(t *history.Turn) error {
	data, err := json.Marshal(t)
	switch at := slices.Index(c.ids, t.ID); {
	case err != nil:
	case at >= 0:
		c.turns[at] = data
	default:
		c.ids, c.turns = append(c.ids, t.ID), append(c.turns, data)
	}
	return err
}

func (c *heldConversation) all() (turns []history.Turn, err error) {
	for i := 0; i < len(c.turns) && err == nil; i++ {
		err = appendDecoded(&turns, c.turns[i])
	}
	return turns, err
}
