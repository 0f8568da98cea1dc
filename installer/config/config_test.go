package config

import (
	"errors"
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type values = map[string]string

func sources(flags, env values) Sources {
	return Sources{Flags: flags, Env: func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}}
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "lotse.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, flags, env values) Config {
	t.Helper()
	c, err := Load(sources(flags, env))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFlagBeatsVariableBeatsFileBeatsDefault(t *testing.T) {
	file := write(t, "model: from-file\nslots: 3\nthink: true\ndata: here\nkeep_alive: 2h\nlog_level: debug\ncontext:\ntemplate: prompt.txt\n")
	c := load(t,
		values{"model": "from-flag", "base-path": "help/"},
		values{"LOTSE_CONFIG": file, "LOTSE_MODEL": "from-variable", "LOTSE_SLOTS": "4", "LOTSE_THINK": ""})

	for name, pair := range map[string][2]any{
		"flag":           {c.Model, "from-flag"},
		"variable":       {c.Slots, 4},
		"empty variable": {c.Think, true},
		"file":           {c.KeepAlive, 2 * time.Hour},
		"level":          {c.LogLevel, slog.LevelDebug},
		"default":        {c.Listen, "127.0.0.1:8470"},
		"empty key":      {c.Context, 0},
		"base path":      {c.BasePath, "/help"},
		"relative data":  {c.Data, filepath.Join(filepath.Dir(file), "here")},
		"relative file":  {c.Template, filepath.Join(filepath.Dir(file), "prompt.txt")},
		"flag origin":    {c.Origin("model"), "--model"},
		"file origin":    {c.Origin("think"), file + ":3"},
		"default origin": {c.Origin("listen"), ""},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestOllamaAddress(t *testing.T) {
	for given, want := range (values{
		"gpu:1234":              "http://gpu:1234",
		"gpu":                   "http://gpu:11434",
		"[::1]":                 "http://[::1]:11434",
		"https://gpu/ollama/":   "https://gpu/ollama",
		"http://me:secret@gpu/": "http://gpu",
	}) {
		if got := load(t, values{"ollama": given}, nil).OllamaShown(); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestBadValueNamesItsSource(t *testing.T) {
	for name, value := range (values{
		"listen": "8470", "ollama": "ftp://me:secret@gpu", "slots": "0", "context": "lots", "think": "maybe",
		"keep-alive": "5", "base-path": "/a/../b", "log-level": "loud", "log-format": "xml", "data": "", "limit": "101",
		"locale": "german",
	}) {
		_, err := Load(sources(values{name: value}, nil))
		if !errors.Is(err, ErrCall) || !strings.HasPrefix(err.Error(), "--"+name+": ") || !strings.Contains(err.Error(), "give") {
			t.Errorf("--%s %s: got %v", name, value, err)
		} else if strings.Contains(err.Error(), "secret") {
			t.Errorf("the password is in %q", err)
		}
	}
	if _, err := Load(sources(nil, values{"LOTSE_SLOTS": "x"})); err == nil || !strings.HasPrefix(err.Error(), "LOTSE_SLOTS: ") {
		t.Errorf("got %v", err)
	}
}

func TestBadFileNamesKeyAndLine(t *testing.T) {
	for text, wants := range map[string][]string{
		"model: a\nlisen: x\n\nslots: many\n": {`:2: unknown key "lisen"; the nearest is "listen"`, `:4: slots: "many"`},
		"ollama_url: x\n":                     {`the nearest is "ollama"`},
		"base-path: /x\n":                     {`the nearest is "base_path"`},
		"model: a\nmodel: b\n":                {":2: model is already set at", "lotse.yaml:1"},
		"model: [a, b]\n":                     {":1: model: give a single value"},
		"model: a\nslots: 1\n  think: true\n": {":3: this is not valid YAML"},
		"- model\n":                           {":1: write the settings"},
		"model: a\n---\nmodel: b\n":           {":2: a second YAML document"},
		strings.Repeat("#", maxFile+1):        {"larger than the limit"},
	} {
		_, err := Load(sources(values{"config": write(t, text)}, nil))
		for _, want := range wants {
			if err == nil || errors.Is(err, ErrCall) || !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q: got %v, want %q", text, err, want)
			}
		}
	}
	if _, err := Load(sources(values{"config": filepath.Join(t.TempDir(), "absent.yaml")}, nil)); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestEncodings(t *testing.T) {
	const text = "# Größe\r\nmodel: größe\r\nslots: 2\r\n"
	files := values{"CRLF": text, "BOM": "\ufeff" + text}
	for name, order := range map[string]unicode.Endianness{"LE": unicode.LittleEndian, "BE": unicode.BigEndian} {
		files[name], _ = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text)
		files[name+" with BOM"], _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	}
	for name, file := range files {
		if c := load(t, values{"config": write(t, file)}, nil); c.Model != "größe" || c.Slots != 2 {
			t.Errorf("%s: got %q, %d", name, c.Model, c.Slots)
		}
	}
}

func TestAnyFileLoadsOrIsNamed(t *testing.T) {
	for name, value := range (values{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"}) {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	path := write(t, "")
	piece := rapid.SampledFrom([]string{"model", "slots", "data", ": ", ":", "\n", "\r\n", "  ", "- ", "&a ", "*a", "---", "[", "]", "{", "\"", "#", "~", "? ", "2", "\x00", "\xff", "<<"})
	rapid.Check(t, func(t *rapid.T) {
		if err := os.WriteFile(path, []byte(strings.Join(rapid.SliceOfN(piece, 0, 14).Draw(t, "file"), "")), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(sources(values{"config": path}, nil)); err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Fatalf("the error does not begin with the file: %v", err)
		}
	})
}
