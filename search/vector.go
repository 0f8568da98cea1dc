package search

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"lotse/store"
)

// vector is a direction: a float32 that scales it to length 1, then a signed byte
// for each dimension. That is a quarter of the memory, and ranks all but the same.
type vector []byte

const scaleSize = 4

func newVector(values []float32) vector {
	var largest, squares float64
	for _, value := range values {
		largest = max(largest, math.Abs(float64(value)))
	}
	v := make(vector, scaleSize+len(values))
	if largest == 0 {
		return v
	}
	for i, value := range values {
		rounded := math.Round(float64(value) / largest * math.MaxInt8)
		v[scaleSize+i], squares = byte(int8(rounded)), squares+rounded*rounded
	}
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/math.Sqrt(squares))))
	return v
}

func (v vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }

// cosine is -1 for a vector that is missing, or of another size.
func (v vector) cosine(other vector) float32 {
	if len(v) != len(other) || len(v) < scaleSize {
		return -1
	}
	a, b := v[scaleSize:], other[scaleSize:]
	var even, odd int32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		even += int32(int8(a[0]))*int32(int8(b[0])) + int32(int8(a[2]))*int32(int8(b[2]))
		odd += int32(int8(a[1]))*int32(int8(b[1])) + int32(int8(a[3]))*int32(int8(b[3]))
	}
	for i := range a {
		even += int32(int8(a[i])) * int32(int8(b[i]))
	}
	return float32(even+odd) * v.scale() * other.scale()
}

func (t Text) key() store.VectorKey {
	sum := sha256.Sum256([]byte(t.Title + "\x00" + t.Body))
	return store.VectorKey(sum[:])
}
