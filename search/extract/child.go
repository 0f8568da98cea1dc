package extract

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"lotse/store/fault"
)

const (
	childVariable = "LOTSE_EXTRACT_CHILD"
	blockSize     = 64 << 10
	cachedBlocks  = 256
)

// job is the first thing that a child is sent. After it come only the blocks it asks for.
type job struct {
	Kind     kind
	Size     int64
	CacheDir string
	Memory   uint64
}

// message is what a child sends. It holds one of the groups of fields.
type message struct {
	Ready bool

	Offset int64
	Length int

	Done, Total int

	Section *Section

	// One of these comes last.
	End     *Document
	Fault   *fault.Error
	Failure string
}

//nolint:gochecknoinits // Every program that links this package must be able to be its child, test binaries too.
func init() {
	if os.Getenv(childVariable) != "" {
		runChild()
		os.Exit(0)
	}
}

func runChild() {
	// Ctrl-C reaches the whole process group, and the parent decides what it means.
	signal.Ignore(os.Interrupt)
	p := &parent{out: gob.NewEncoder(os.Stdout), replies: make(chan []byte), blocks: map[int64][]byte{}}
	in := gob.NewDecoder(os.Stdin)
	var j job
	if in.Decode(&j) != nil {
		return
	}
	p.size = j.Size
	go p.listen(in)
	go p.watchMemory(j.Memory)
	debug.SetMemoryLimit(int64(j.Memory) / 10 * 8)
	debug.SetMaxStack(128 << 20)
	defer func() {
		if recover() != nil {
			p.finish(nil, damaged("its structure makes no sense"))
		}
	}()
	w := &writer{send: p.send}
	p.finish(&w.doc, read(j, io.NewSectionReader(p, 0, j.Size), w))
}

// parent is the child's end of the pipes, and reads as the file.
type parent struct {
	mu  sync.Mutex
	out *gob.Encoder

	size    int64
	replies chan []byte
	blocks  map[int64][]byte
}

func (p *parent) send(m message) {
	p.mu.Lock()
	err := p.out.Encode(m)
	p.mu.Unlock()
	if err != nil {
		os.Exit(1)
	}
}

func (p *parent) finish(doc *Document, err error) {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		p.send(message{Fault: f})
	} else if err != nil {
		p.send(message{Failure: err.Error()})
	} else {
		p.send(message{End: doc})
	}
}

// listen ends the process when the parent is gone.
func (p *parent) listen(in *gob.Decoder) {
	for {
		var block []byte
		if in.Decode(&block) != nil {
			os.Exit(1)
		}
		p.replies <- block
	}
}

// watchMemory works on every system, which a resource limit does not.
func (p *parent) watchMemory(limit uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > limit {
			p.finish(nil, tooComplex(fmt.Sprintf("%d MB of memory", limit>>20)))
			os.Exit(1)
		}
	}
}

func (p *parent) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		at := offset + int64(n)
		if at < 0 || at >= p.size {
			return n, io.EOF
		}
		start := at - at%blockSize
		if p.blocks[start] == nil {
			if len(p.blocks) == cachedBlocks {
				clear(p.blocks)
			}
			p.send(message{Offset: start, Length: int(min(blockSize, p.size-start))})
			p.blocks[start] = <-p.replies
		}
		n += copy(into[n:], p.blocks[start][at-start:])
	}
	return n, nil
}
