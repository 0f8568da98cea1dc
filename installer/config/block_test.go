package config

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

type shelf struct {
	Name  string           `yaml:"name"`
	Open  *bool            `yaml:"open"`
	Wait  time.Duration    `yaml:"wait"`
	Tags  []string         `yaml:"tags"`
	Boxes map[string]crate `yaml:"boxes"`
	Spare *crate           `yaml:"spare"`
}

type crate struct {
	Size int `yaml:"size"`
}

func (c crate) check() error {
	if c.Size > 9 {
		return errors.New("too large")
	}
	return nil
}

func readShelf(text string) (got shelf, err error) {
	err = blockOf("shelf", func(*Config) *shelf { return &got }).set(&Config{}, text)
	return got, err
}

func TestBlockFillsEveryShape(t *testing.T) {
	want := shelf{Name: "007", Open: new(false), Wait: 90 * time.Second, Tags: []string{"one"}, Boxes: map[string]crate{"a": {3}, "b": {3}}}
	for _, text := range []string{
		"name: 007\nopen: no\nwait: 1m30s\ntags: one\nboxes:\n  a: &box {size: 3}\n  b: *box\nspare:\n",
		`{"name": "007", "open": false, "wait": "90s", "tags": ["one"], "boxes": {"a": {"size": 3}, "b": {"size": 3}}, "spare": null}`,
	} {
		if got, err := readShelf(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestBlockNamesTheMistakeAndItsLine(t *testing.T) {
	for _, c := range []struct {
		text, says string
		line       int
	}{
		{"name: a\nnmae: b", `shelf: unknown key "nmae"; the nearest is "name"`, 2},
		{"name: a\nname: b", "set twice", 2},
		{"name: [a]", "shelf.name: give a single value", 1},
		{"open: perhaps", "true or false", 1},
		{"wait: 30", "such as 30s", 1},
		{"tags:\n- a\n-\n", "empty", 3},
		{"boxes:\n  a:\n    size: many", "shelf.boxes.a.size: give a whole number", 3},
		{"name: a\nspare: {size: 10}", "shelf.spare: too large", 2},
		{"spare: 4", "key: value", 1},
		{"{name: ", "not valid YAML", 0},
	} {
		_, err := readShelf(c.text)
		if at, _ := errors.AsType[lineError](err); err == nil || !strings.Contains(err.Error(), c.says) || at.line != c.line {
			t.Errorf("%q: got %v at line %d", c.text, err, at.line)
		}
	}
}
