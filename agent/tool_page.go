package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"lotse/agent/llm"
	"lotse/agent/page"
	"lotse/store/fault"
)

// maxRefusal bounds the words of a browser that reach the log.
const maxRefusal = 400

func pageTools() []tool {
	optional := func(name, kind, description string) llm.Param {
		return llm.Param{Name: name, Type: kind, Description: description}
	}
	return []tool{
		reader(page.GetPageOutline, "Read the page's outline again."),
		reader(page.FindElements, "Find buttons, links and fields on the page.",
			optional("query", "string", "Their label"), optional("selector", "string", "CSS from a note")),
		reader(page.InspectElement, "Read one element's state.",
			llm.Param{Name: "element", Type: "string", Description: "Its label", Required: true}),
		reader(page.ReadFormState, "Read a form's values and errors, before asking the user for them.",
			optional("form", "string", "Its name")),
		reader(page.GetVisibleText, "Read the page's text and tables.",
			optional("region", "string", "A zone's name"), optional("page", "integer", "From 1")),
		reader(page.WaitFor, "Wait for a text, an element or any banner.",
			optional("text", "string", "The text"), optional("element", "string", "Its label"), optional("seconds", "integer", "Up to 10")),
	}
}

func reader(name, description string, params ...llm.Param) tool {
	return tool{
		Tool: llm.Tool{Name: name, Description: description, Params: params},
		page: true,
		run: func(ctx context.Context, t *turn, args arguments) (string, error) {
			if t.quotesHint(args) {
				return "", fault.New(fault.Invalid, "Those words were for you only, and do not go to the page.")
			}
			reading, err := t.readPage(ctx, name, args)
			// A miss repeats what was asked for, which must not come back as a source.
			if err == nil && !reading.Miss {
				t.record.Evidence.Observations++
				t.shelf.other = append(t.shelf.other, reading.Text)
			}
			return reading.Text, err
		},
	}
}

// quotesHint is true of arguments that would take a hint's words to the browser. A selector is what a hint is for.
func (t *turn) quotesHint(args arguments) bool {
	for name := range args {
		if text := args.text(name); name != "selector" && text != "" && len(t.shelf.hints) > 0 && t.sources().Filter.Clean(text) == "" {
			return true
		}
	}
	return false
}

// readPage runs a reader under the domain's rules. What it names can then be pointed at.
func (t *turn) readPage(ctx context.Context, name string, args arguments) (page.Reading, error) {
	reading, err := t.fetchReading(ctx, name, args)
	for _, e := range reading.Elements {
		t.shelf.addTarget(elementTarget(e))
	}
	return reading, err
}

func (t *turn) fetchReading(ctx context.Context, name string, args arguments) (page.Reading, error) {
	if t.req.Page == nil {
		return page.Reading{}, fault.New(fault.Unavailable, "The user has no page open.")
	}
	if args == nil {
		args = arguments{}
	}
	read := page.Read{Tool: name, Args: args, Private: t.catalog.Domain.PrivateSelectors, Hints: t.catalog.Domain.Hints}
	for _, z := range t.zones() {
		read.Zones = append(read.Zones, page.Zone{Name: z.Name, Locator: cmp.Or(t.finder(z.Locator, z.Fallbacks), z.Locator)})
	}
	reading, err := t.req.Page.Read(ctx, read)
	if err != nil {
		return page.Reading{}, err
	}
	t.recordReading(read, reading)
	// The outline misses only when the private regions cannot be told, which the operator must hear of.
	if reading.Miss && name == page.GetPageOutline {
		return page.Reading{}, fault.New(fault.Unavailable, "%s", shorten(reading.Text, maxRefusal))
	}
	return reading, nil
}

// Read runs a reader as the model would, and returns what the model would get.
func (a *Agent) Read(ctx context.Context, r Request, name string, args map[string]any) (string, error) {
	tool, ok := findTool(name)
	if !ok || !tool.page {
		var names []string
		for _, t := range pageTools() {
			names = append(names, t.Name)
		}
		return "", fault.New(fault.Invalid, "There is no reader named %q. Use one of %s.", shorten(name, maxDetail), strings.Join(names, ", "))
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	valid, err := validate(tool.Tool, raw)
	if err != nil {
		return "", err
	}
	r.Conversation = ""
	t, err := a.newTurn(r, func(page.Event) {})
	if err != nil {
		return "", err
	}
	if r.Page != nil {
		if err := t.locate(ctx); err != nil {
			return "", err
		}
	}
	return tool.run(ctx, t, valid)
}
