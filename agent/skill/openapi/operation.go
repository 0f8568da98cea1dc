package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"lotse/store/catalog"
)

const formType = "application/x-www-form-urlencoded"

// builder makes the Tool of one operation.
type builder struct {
	*document
	options      Options
	op           *Operation
	item, source node

	spec   catalog.RuntimeSpec
	path   string
	fields map[string]string
	names  map[string]bool
	// steps counts the schemas that were read, which references can multiply without end.
	steps int
}

var (
	inBraces = regexp.MustCompile(`\{([^{}]+)\}`)
	// action finds a GET that may change something.
	action = regexp.MustCompile(`(^|_)(log_?(out|in|off)|sign_?(out|in)|delete|remove|destroy|purge|reset|revoke|cancel|approve|reject|(un)?subscribe|(de)?activate|enable|disable|send|create|update|restart|trigger|execute)(_|$)`)
)

func (b *builder) build() error {
	op, tool := b.op, &b.op.Tool
	if slices.Contains([]string{"OPTIONS", "TRACE", "QUERY"}, op.Method) {
		return fmt.Errorf("a Tool cannot send %s", op.Method)
	}
	if op.Method == http.MethodGet && b.returnsFile() {
		return errors.New("it returns a file, which a model cannot read")
	}
	b.spec = catalog.RuntimeSpec{Kind: catalog.RuntimeHTTP, Method: op.Method, Headers: map[string]string{}, Query: map[string]string{}}
	if b.options.Page {
		b.spec.Kind = catalog.RuntimePage
	}
	tool.Parameters, b.names, b.fields = map[string]catalog.Parameter{}, map[string]bool{}, map[string]string{}
	b.credentials()
	if err := b.parameters(); err != nil {
		return err
	}
	if err := b.requestBody(); err != nil {
		return err
	}
	if len(b.fields) > 0 {
		b.spec.Body, _ = json.Marshal(b.fields) // Strings always can be written.
	}
	tool.Title, tool.Effect, tool.RuntimeSpec = strings.TrimSuffix(prose(op.Summary, maxTitle), "."), b.effect(), &b.spec
	tool.Description = cmp.Or(prose(b.source.text("description"), maxDescription), op.Summary, op.Method+" "+op.Path)
	if summary := strings.TrimSuffix(op.Summary, "."); !strings.Contains(tool.Description, summary) {
		tool.Description = summary + ". " + tool.Description
	}
	// The operator's URL may hold variables, which only a folder's reader can replace.
	b.spec.URL = b.path
	if b.options.URL == "" {
		b.spec.URL = b.server() + b.path
	}
	for _, p := range (&catalog.Catalog{Domain: catalog.Domain{ID: "import"}, Tools: []catalog.Tool{*tool}}).Validate() {
		if !p.Warning {
			return errors.New(p.Message)
		}
	}
	b.spec.URL = strings.TrimRight(b.options.URL, "/") + b.spec.URL
	return nil
}

func (b *builder) effect() catalog.Effect {
	if b.op.Method != http.MethodGet && b.op.Method != http.MethodHead {
		return catalog.EffectWrite
	}
	fixed := strings.Trim(inBraces.ReplaceAllString(b.op.Path, ""), "/")
	last := toolName(Operation{ID: fixed[strings.LastIndex(fixed, "/")+1:] + " "})
	verb, _, _ := strings.Cut(b.op.Tool.Name, "_")
	if action.MatchString(last) || action.MatchString(verb) {
		b.note("it is a GET that looks like an action, so its effect is unknown")
		return "unknown"
	}
	return catalog.EffectRead
}

func (b *builder) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(b.op.Notes, note) {
		b.op.Notes = append(b.op.Notes, note)
	}
}

// server is an address or a path, with no closing slash. The page calls its own origin.
func (b *builder) server() string {
	address := b.root.text("basePath")
	if host := b.root.text("host"); b.swagger && host != "" {
		scheme := "https"
		if schemes := b.root.texts("schemes"); slices.Contains(schemes, "http") && !slices.Contains(schemes, "https") {
			scheme = "http"
		}
		address = scheme + "://" + host + address
	}
	if servers := slices.Concat(b.source.list("servers"), b.item.list("servers"), b.root.list("servers")); len(servers) > 0 {
		server := asNode(servers[0])
		address = inBraces.ReplaceAllStringFunc(server.text("url"), func(variable string) string {
			return cmp.Or(server.at("variables").at(strings.Trim(variable, "{}")).text("default"), variable)
		})
	}
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	origin, path, _ := (&catalog.RuntimeSpec{URL: address}).SplitURL()
	if b.options.Page {
		origin = ""
	}
	if path = strings.Trim(strings.TrimPrefix(path, "."), "/"); path != "" {
		path = "/" + path
	}
	return origin + path
}

// inherited is a Swagger operation's list, or else the document's.
func (b *builder) inherited(key string) []string {
	if own := b.source.texts(key); len(own) > 0 {
		return own
	}
	return b.root.texts(key)
}

var textual = regexp.MustCompile(`^text/|json|xml|yaml|^\*/\*`)

func (b *builder) returnsFile() bool {
	response, _ := b.resolve(b.source.at("responses")["200"]) // What cannot be read says nothing.
	types := response.at("content").keys()
	if b.swagger {
		types = b.inherited("produces")
	}
	return len(types) > 0 && !slices.ContainsFunc(types, textual.MatchString)
}

// credentials places the secret as the operation's security asks. Of several schemes it prefers one with a header.
func (b *builder) credentials() {
	for name, value := range b.options.Headers {
		b.spec.Headers[http.CanonicalHeaderKey(name)] = value
	}
	wanted := b.root.list("security")
	if _, own := b.source["security"]; own {
		wanted = b.source.list("security")
	}
	if len(wanted) == 0 || b.options.Page {
		return
	}
	if b.options.Secret == "" {
		optional := slices.ContainsFunc(wanted, func(w any) bool { return len(asNode(w)) == 0 })
		b.op.NeedsSecret = !optional && len(b.options.Headers) == 0
		return
	}
	type way struct {
		rank         int
		in           map[string]string
		name, prefix string
	}
	var ways []way
	schemes := b.root.at("components").at("securitySchemes")
	if b.swagger {
		schemes = b.root.at("securityDefinitions")
	}
	for _, requirement := range wanted {
		for _, name := range asNode(requirement).keys() {
			scheme, _ := b.resolve(schemes[name]) // A broken one offers no way.
			switch kind := strings.ToLower(cmp.Or(scheme.text("scheme"), scheme.text("type"))); {
			case kind == "bearer" || kind == "oauth2" || kind == "openidconnect":
				ways = append(ways, way{1, b.spec.Headers, "Authorization", "Bearer "})
			case kind == "apikey" && scheme.text("in") == "header":
				ways = append(ways, way{0, b.spec.Headers, http.CanonicalHeaderKey(scheme.text("name")), ""})
			case kind == "basic":
				ways = append(ways, way{2, b.spec.Headers, "Authorization", "Basic "})
			case kind == "apikey" && scheme.text("in") == "cookie":
				ways = append(ways, way{3, b.spec.Headers, "Cookie", scheme.text("name") + "="})
			case kind == "apikey":
				ways = append(ways, way{4, b.spec.Query, scheme.text("name"), ""})
			}
		}
		if len(asNode(requirement)) > 1 {
			b.note("it may need several credentials at once, and got one")
		}
	}
	if len(ways) == 0 {
		b.note("its security scheme is not supported; give the credential with --header")
		return
	}
	best := slices.MinFunc(ways, func(a, b way) int { return a.rank - b.rank })
	best.in[best.name] = cmp.Or(best.in[best.name], best.prefix+"{secret:"+b.options.Secret+"}")
}

// add declares a parameter, and returns its placeholder.
func (b *builder) add(name string, p catalog.Parameter) string {
	name = unique(identifier(name, "p"), b.names)
	b.op.Tool.Parameters[name] = p
	return "{" + name + "}"
}

// without drops an optional part that cannot be offered. A required one costs the operation.
func (b *builder) without(name string, required bool, why error) error {
	if required {
		return fmt.Errorf("it needs %.70s: %w", name, why)
	}
	b.note("%.70s is left out: %v", name, why)
	return nil
}

func (b *builder) parameters() error {
	// The operation's own replace those of its path. The path's get their names first.
	declared := map[string]node{}
	for _, value := range slices.Concat(b.item.list("parameters"), b.source.list("parameters")) {
		p, err := b.resolve(value)
		if err != nil {
			return err
		}
		declared[p.text("in")+" "+p.text("name")] = p
	}
	var failed error
	places := map[string]string{}
	path, _, _ := strings.Cut(b.op.Path, "#")
	b.path = inBraces.ReplaceAllStringFunc(path, func(variable string) string {
		name := strings.Trim(variable, "{}")
		if places[name] == "" {
			source := declared["path "+name]
			p, err := b.parameter(name, source)
			if style := source.text("style"); style == "label" || style == "matrix" || p.Type == "object" {
				err = errors.New("only plain values can be put in a path")
			}
			if err != nil {
				failed = b.without(name, true, err)
			}
			p.Required, p.AllowSlash = true, strings.HasSuffix(strings.ToLower(name), "path")
			places[name] = b.add(name, p)
		}
		return places[name]
	})
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		failed = cmp.Or(failed, b.place(declared[key]))
	}
	return failed
}

// parameter reads what is not a body. Swagger writes the schema's keys into the parameter itself.
func (b *builder) parameter(name string, source node) (catalog.Parameter, error) {
	schema := source["schema"]
	for _, media := range source.at("content").keys() {
		schema = source.at("content").at(media)["schema"]
	}
	if schema == nil {
		schema = map[string]any(source)
	}
	p, err := b.schema(name, schema, source.text("description"), nil)
	p.Required = source.is("required")
	if p.Type == "array" && (source.text("in") == "query" || source.text("in") == "formData") {
		style := cmp.Or(source.text("collectionFormat"), source.text("style"))
		p.Separator = map[string]string{"csv": ",", "ssv": " ", "tsv": "\t", "pipes": "|", "spaceDelimited": " ", "pipeDelimited": "|"}[style]
		switch {
		case source.is("explode"):
			p.Separator = ""
		case b.swagger && style == "", source.text("explode") != "":
			p.Separator = cmp.Or(p.Separator, ",")
		}
	}
	return p, err
}

func (b *builder) place(source node) error {
	name, in := source.text("name"), source.text("in")
	header := http.CanonicalHeaderKey(name)
	switch {
	case in == "path", in == "query" && b.spec.Query[name] != "",
		in == "header" && (b.spec.Headers[header] != "" || catalog.TransportHeader(name) || slices.Contains([]string{"Accept", "Content-Type", "Authorization"}, header)):
		return nil
	case in == "body":
		types := b.inherited("consumes")
		if len(types) == 0 {
			types = []string{"application/json"}
		}
		content := node{}
		for _, media := range types {
			content[media] = map[string]any{"schema": source["schema"]}
		}
		return b.body(content, source.is("required"))
	case in != "query" && in != "header" && in != "formData":
		return b.without(name, source.is("required"), fmt.Errorf("a parameter in %.20q is not supported", in))
	}
	p, err := b.parameter(name, source)
	if types := b.inherited("consumes"); err == nil && in == "formData" && slices.Contains(types, "multipart/form-data") && !slices.Contains(types, formType) {
		return errors.New("its body is multipart/form-data, which a Tool cannot send")
	}
	switch {
	case err != nil:
		return b.without(name, p.Required, err)
	case in == "header":
		b.spec.Headers[header] = b.add(name, p)
	case in == "formData":
		b.spec.Headers["Content-Type"], b.fields[name] = formType, b.add(name, p)
	case p.Type != "object" || source["content"] != nil:
		b.spec.Query[name] = b.add(name, p)
	case len(p.Properties) == 0 || source.text("explode") == "false" && source.text("style") != "deepObject":
		return b.without(name, p.Required, errors.New("an object in a query needs properties, each with a key of its own"))
	default:
		for _, key := range slices.Sorted(maps.Keys(p.Properties)) {
			member := p.Properties[key]
			member.Required = member.Required && p.Required
			if source.text("style") == "deepObject" {
				key = name + "[" + key + "]"
			}
			b.spec.Query[key] = b.add(key, member)
		}
	}
	return nil
}

func (b *builder) requestBody() error {
	body, err := b.resolve(b.source["requestBody"])
	if err != nil || len(body.at("content")) == 0 {
		return err
	}
	return b.body(body.at("content"), body.is("required"))
}

// body makes a parameter of each of an object's properties, since small models do better without nesting.
func (b *builder) body(content node, required bool) error {
	if b.op.Method == http.MethodGet || b.op.Method == http.MethodHead {
		return b.without("the body", required, fmt.Errorf("a %s has none", b.op.Method))
	}
	types, media := content.keys(), ""
	for _, wanted := range []string{"application/json", "json", "*/*", formType, "text/plain"} {
		if i := slices.IndexFunc(types, func(t string) bool { return strings.HasSuffix(strings.TrimSpace(strings.Split(t, ";")[0]), wanted) }); i >= 0 && media == "" {
			media = types[i]
		}
	}
	if media == "" {
		return fmt.Errorf("its body is %.100s, which an imported Tool cannot send", strings.Join(types, " or "))
	}
	p, err := b.schema("", content.at(media)["schema"], "", nil)
	if err != nil {
		return fmt.Errorf("its body cannot be offered: %w", err)
	}
	if media != "application/json" && !strings.Contains(media, "*") {
		b.spec.Headers["Content-Type"] = media
	}
	switch kind := b.spec.BodyType(); {
	case len(p.Properties) > 0 && kind != catalog.BodyText:
		for _, key := range slices.Sorted(maps.Keys(p.Properties)) {
			b.fields[key] = b.add(key, p.Properties[key])
		}
	case kind == catalog.BodyForm:
		return errors.New("its form has no fields that are described")
	default:
		if content.at(media)["schema"] == nil && kind == catalog.BodyJSON {
			p.Type = "object"
		}
		p.Required = required
		b.spec.Body = json.RawMessage(`"` + b.add("body", p) + `"`)
	}
	return nil
}
