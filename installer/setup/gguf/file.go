// Package gguf writes the model files that stand in for Gemma in the demo and in
// tests. GGUF is the one format that every Ollama imports.
package gguf

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/x448/float16"
)

// The numbers that GGUF gives to types of metadata.
const (
	typeUint8   uint32 = 0
	typeUint32  uint32 = 4
	typeInt32   uint32 = 5
	typeFloat32 uint32 = 6
	typeBool    uint32 = 7
	typeString  uint32 = 8
	typeArray   uint32 = 9
)

// The numbers that GGUF gives to kinds of token.
const (
	tokenNormal  int32 = 1
	tokenUnknown int32 = 2
	tokenControl int32 = 3
	tokenDefined int32 = 4
)

// encoding is how a tensor's values are stored.
type encoding uint32

const (
	f32 encoding = 0
	f16 encoding = 1
	// q8 is Q8_0: blocks of 32 signed bytes, each with a half-precision scale.
	q8 encoding = 8

	q8Block   = 32
	alignment = 32
)

var le = binary.LittleEndian

// tensor is a matrix, or with one row a vector.
type tensor struct {
	name          string
	rows, columns int
	encoding      encoding
	// row fills in one row, so that no model is ever whole in memory.
	row func(i int, values []float32) error
}

func (t tensor) size() int {
	switch t.encoding {
	case q8:
		return t.rows * t.columns / q8Block * (2 + q8Block)
	case f16:
		return t.rows * t.columns * 2
	default:
		return t.rows * t.columns * 4
	}
}

func padding(size int) int { return -size & (alignment - 1) }

// write writes version 3 of the format. Progress may be nil.
func write(w io.Writer, metadata map[string]any, tensors []tensor, progress func(done, total int64)) error {
	head := le.AppendUint32([]byte("GGUF"), 3)
	head = le.AppendUint64(head, uint64(len(tensors)))
	head = le.AppendUint64(head, uint64(len(metadata)))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		head = appendValue(appendString(head, key), metadata[key])
	}
	total := 0
	for _, t := range tensors {
		head = appendString(head, t.name)
		if t.rows == 1 {
			head = le.AppendUint64(le.AppendUint32(head, 1), uint64(t.columns))
		} else {
			head = le.AppendUint64(le.AppendUint64(le.AppendUint32(head, 2), uint64(t.columns)), uint64(t.rows))
		}
		head = le.AppendUint64(le.AppendUint32(head, uint32(t.encoding)), uint64(total))
		total += t.size() + padding(t.size())
	}

	out := bufio.NewWriterSize(w, 1<<20)
	if _, err := out.Write(append(head, make([]byte, padding(len(head)))...)); err != nil {
		return err
	}
	done := 0
	for _, t := range tensors {
		if err := t.writeValues(out); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		if done += t.size() + padding(t.size()); progress != nil {
			progress(int64(done), int64(total))
		}
	}
	return out.Flush()
}

func (t tensor) writeValues(w io.Writer) error {
	values := make([]float32, t.columns)
	var encoded []byte
	for i := range t.rows {
		if err := t.row(i, values); err != nil {
			return err
		}
		switch t.encoding {
		case q8:
			encoded = appendQ8(encoded[:0], values)
		case f16:
			encoded = appendHalves(encoded[:0], values)
		default:
			encoded = appendFloats(encoded[:0], values)
		}
		if _, err := w.Write(encoded); err != nil {
			return err
		}
	}
	_, err := w.Write(make([]byte, padding(t.size())))
	return err
}

func appendQ8(b []byte, values []float32) []byte {
	for block := range slices.Chunk(values, q8Block) {
		// Without its sign, a float's bits order as it does, and compare faster.
		var largest uint32
		for _, v := range block {
			largest = max(largest, math.Float32bits(v)&^(1<<31))
		}
		scale := math.Float32frombits(largest) / 127
		var inverse float32
		if scale != 0 {
			inverse = 1 / scale
		}
		b = le.AppendUint16(b, float16.Fromfloat32(scale).Bits())
		for _, v := range block {
			scaled := float64(v * inverse)
			b = append(b, byte(int8(scaled+math.Copysign(0.5, scaled))))
		}
	}
	return b
}

func appendHalves(b []byte, values []float32) []byte {
	for _, v := range values {
		b = le.AppendUint16(b, float16.Fromfloat32(v).Bits())
	}
	return b
}

func appendFloats(b []byte, values []float32) []byte {
	for _, v := range values {
		b = le.AppendUint32(b, math.Float32bits(v))
	}
	return b
}

func appendString(b []byte, s string) []byte {
	return append(le.AppendUint64(b, uint64(len(s))), s...)
}

// appendValue appends a value of metadata after its type.
func appendValue(b []byte, value any) []byte {
	typed := func(kind uint32) []byte { return le.AppendUint32(b, kind) }
	array := func(kind uint32, n int) []byte {
		return le.AppendUint64(le.AppendUint32(typed(typeArray), kind), uint64(n))
	}
	switch v := value.(type) {
	case string:
		return appendString(typed(typeString), v)
	case []string:
		b = array(typeString, len(v))
		for _, s := range v {
			b = appendString(b, s)
		}
		return b
	case int:
		b, value = typed(typeUint32), uint32(v)
	case float64:
		b, value = typed(typeFloat32), float32(v)
	case bool:
		b = typed(typeBool)
	case []byte:
		b = array(typeUint8, len(v))
	case []int32:
		b = array(typeInt32, len(v))
	case []float32:
		b = array(typeFloat32, len(v))
	case []bool:
		b = array(typeBool, len(v))
	default:
		panic(fmt.Sprintf("gguf: no encoding for %T", value))
	}
	b, _ = binary.Append(b, le, value) // every type above has a fixed size
	return b
}
