package gguf

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// safetensors is an open file of that format: a length, a JSON index of that
// length, and the values.
type safetensors struct {
	*os.File
	start int64
	index map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
}

func openSafetensors(path string) (*safetensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &safetensors{File: file}
	var length int64
	if err = binary.Read(file, le, &length); err == nil {
		err = json.NewDecoder(io.LimitReader(file, length)).Decode(&s.index)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not a safetensors file: %w", path, err), file.Close())
	}
	s.start = 8 + length
	return s, nil
}

func (s *safetensors) tensor(name string) (tensor, error) {
	entry := s.index[name]
	width := map[string]int{"BF16": 2, "F32": 4}[entry.Type]
	if width == 0 || len(entry.Shape) < 1 || len(entry.Shape) > 2 {
		return tensor{}, fmt.Errorf("%s has no bfloat16 or float32 vector or matrix %s", s.Name(), name)
	}
	t := tensor{name: name, rows: 1, columns: entry.Shape[len(entry.Shape)-1], encoding: f32}
	if len(entry.Shape) == 2 {
		t.rows = entry.Shape[0]
	}
	raw := make([]byte, width*t.columns)
	t.row = func(row int, values []float32) error {
		if _, err := s.ReadAt(raw, s.start+entry.Offsets[0]+int64(row)*int64(len(raw))); err != nil {
			return err
		}
		for i := range values {
			if width == 4 {
				values[i] = math.Float32frombits(le.Uint32(raw[4*i:]))
				continue
			}
			// A bfloat16 is the upper half of a float32.
			values[i] = math.Float32frombits(uint32(le.Uint16(raw[2*i:])) << 16)
		}
		return nil
	}
	return t, nil
}
