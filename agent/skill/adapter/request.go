package adapter

import (
	"cmp"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"lotse/agent/page"
	"lotse/store/catalog"
	"lotse/store/fault"
)

// The bytes that a request may have.
const (
	maxURL  = 8 << 10
	maxBody = 1 << 20
)

// request puts every value in its place. The origin is not a template, so no value can change it.
func (v *values) request(origin string) (*page.Request, error) {
	spec := v.tool.RuntimeSpec
	_, path, query := spec.SplitURL()
	r := &page.Request{Method: spec.Verb(), URL: origin + v.path(path), Headers: v.headers()}
	pairs := v.written(query)
	for _, key := range slices.Sorted(maps.Keys(spec.Query)) {
		pairs = append(pairs, v.pairs(escapeValue(key), spec.Query[key], escapeValue)...)
	}
	if len(pairs) > 0 {
		r.URL += "?" + strings.Join(pairs, "&")
	}
	if len(spec.Body) > 0 && r.Method != http.MethodGet && r.Method != http.MethodHead {
		r.Body = v.body()
		r.Headers["Content-Type"] = cmp.Or(r.Headers["Content-Type"], "application/json")
	}
	r.Headers["Accept"] = cmp.Or(r.Headers["Accept"], "application/json, */*;q=0.5")
	return v.finished(r)
}

func (v *values) finished(r *page.Request) (*page.Request, error) {
	for _, name := range slices.Sorted(maps.Keys(v.tool.Parameters)) {
		if v.args[name] == nil && v.tool.Requires(name) {
			v.refuse(catalog.Placeholder{Name: name}, "is missing")
		}
	}
	if v.err != nil {
		return nil, v.err
	}
	if len(r.URL) > maxURL || len(r.Body) > maxBody {
		return nil, fault.New(fault.TooLarge, "Nothing was sent, since an address may have %d KiB and a body %d MiB. Give shorter arguments.", maxURL>>10, maxBody>>20)
	}
	return r, nil
}

// dotSegment finds . and .. also as servers read them that decode an escaped slash, or drop a ;parameter.
var dotSegment = regexp.MustCompile(`(^|/)\s*\.\.?\s*($|[/;])`)

func (v *values) path(template string) string {
	in := place{escapeLiteral, func(p catalog.Placeholder, text string) string {
		again, _ := url.PathUnescape(text)
		switch both := text + "\n" + again; {
		case strings.TrimSpace(text) == "":
			v.refuse(p, "is part of a path, and is empty")
		case strings.ContainsFunc(text, unicode.IsControl), strings.Contains(both, `\`), strings.Contains(both, "/") && !v.parameter(p).AllowSlash:
			v.refuse(p, "is part of a path, and holds a slash or a control character")
		}
		return escapeValue(text)
	}, escapeLiteral}
	var segments []string
	for segment := range strings.SplitSeq(strings.TrimPrefix(template, "/"), "/") {
		text, ok := v.text(segment, in)
		if !ok {
			continue
		}
		if found := catalog.Placeholders(segment); len(found) > 0 {
			once, _ := url.PathUnescape(text)
			twice, _ := url.PathUnescape(once)
			if text == "" || dotSegment.MatchString(once) || dotSegment.MatchString(twice) {
				v.refuse(found[0], "is part of a path, and would lead to another")
			}
		}
		segments = append(segments, text)
	}
	// A browser would take a second slash for the beginning of a host.
	if v.tool.RuntimeSpec.Kind == catalog.RuntimePage {
		return "/" + strings.TrimLeft(strings.Join(segments, "/"), "/")
	}
	return "/" + strings.Join(segments, "/")
}

// written fills a query or a form that the author wrote out as a=1&b={b}.
func (v *values) written(template string) (pairs []string) {
	for pair := range strings.SplitSeq(template, "&") {
		key, value, paired := strings.Cut(pair, "=")
		key, ok := v.text(key, escaped(escapeLiteral, escapeValue))
		if ok && paired {
			pairs = append(pairs, v.pairs(key, value, escapeLiteral)...)
		} else if ok && key != "" {
			pairs = append(pairs, key)
		}
	}
	return pairs
}

// pairs repeats the key for each item of an array, unless that has a separator.
func (v *values) pairs(key, template string, literal func(string) string) (pairs []string) {
	if p, ok := whole(template); ok && v.parameter(p).Separator == "" {
		if items, ok := v.of(p).([]any); ok {
			for _, item := range items {
				pairs = append(pairs, key+"="+escapeValue(plain(item)))
			}
			return pairs
		}
	}
	in := escaped(literal, escapeValue)
	in.separator = escapeLiteral
	if text, ok := v.text(template, in); ok {
		return []string{key + "=" + text}
	}
	return nil
}

var beyondASCII = regexp.MustCompile(`[^\x00-\x7f]+`)

func (v *values) headers() map[string]string {
	spec, headers := v.tool.RuntimeSpec, map[string]string{}
	for _, written := range slices.Sorted(maps.Keys(spec.Headers)) {
		name := http.CanonicalHeaderKey(written)
		text, ok := v.text(strings.TrimSpace(spec.Headers[written]), place{asItIs, func(p catalog.Placeholder, text string) string {
			switch {
			case strings.ContainsFunc(text, unicode.IsControl):
				v.refuse(p, "goes into a header, and holds a line break or a control character")
			case name == "Cookie" && p.From != catalog.FromSecret:
				return escapeValue(text)
			case p.From == catalog.FromUser && p.Name == "groups":
				// A group's own comma must not make two of it.
				return strings.NewReplacer("%", "%25", ",", "%2C").Replace(text)
			}
			return text
		}, asItIs})
		if spec.Kind == catalog.RuntimePage {
			// A browser sends no UTF-8 in a header.
			text = beyondASCII.ReplaceAllStringFunc(text, escapeValue)
		}
		if v.err == nil && (!httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(text)) {
			v.misfit("the header %.70q cannot be sent; see `lotse lint`", name)
		}
		if ok && !catalog.TransportHeader(name) {
			headers[name] = text
		}
	}
	return headers
}

func (v *values) body() string {
	spec := v.tool.RuntimeSpec
	var template any
	if err := decodeExact(spec.BodyTemplate(), &template); err != nil {
		v.misfit("the body is not JSON: %w", err)
		return ""
	}
	text, isText := template.(string)
	fields, isKeys := template.(map[string]any)
	switch kind := spec.BodyType(); {
	case kind == catalog.BodyJSON:
		data, ok := v.data(template)
		if !ok && isText {
			return ""
		}
		return encode(data)
	case kind == catalog.BodyForm && isText:
		return strings.Join(v.written(text), "&")
	case kind == catalog.BodyForm && isKeys:
		return v.form(fields)
	case kind == catalog.BodyXML && isText:
		text, _ = v.text(text, escaped(asItIs, html.EscapeString))
	case kind == catalog.BodyText && isText:
		text, _ = v.text(text, escaped(asItIs, asItIs))
	default:
		v.misfit("the body does not fit its Content-Type; see `lotse lint`")
	}
	return text
}

func (v *values) form(fields map[string]any) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		items, ok := fields[key].([]any)
		if !ok {
			items = []any{fields[key]}
		}
		for _, item := range items {
			if text, ok := item.(string); ok {
				pairs = append(pairs, v.pairs(escapeValue(key), text, escapeValue)...)
			} else if data, ok := v.data(item); ok && data != nil {
				pairs = append(pairs, escapeValue(key)+"="+escapeValue(encode(data)))
			}
		}
	}
	return strings.Join(pairs, "&")
}
