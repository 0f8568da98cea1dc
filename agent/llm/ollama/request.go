package ollama

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ollama/ollama/api"

	"lotse/agent/llm"
)

const (
	// defaultMaxTokens bounds a reply whose request sets no bound.
	defaultMaxTokens = 1024
	// thinkingTokens is added while thinking is on, since thoughts count against num_predict.
	thinkingTokens = 2048
)

func (p *Provider) request(t *traits, req llm.Request) (*api.ChatRequest, error) {
	messages, err := wireMessages(req.Messages, req.Tools)
	if err != nil {
		return nil, err
	}
	tools, err := wireTools(req.Tools)
	if err != nil {
		return nil, err
	}
	if len(req.Schema) > 0 && !json.Valid(req.Schema) {
		return nil, errors.New("the schema is not JSON")
	}
	// With thinking on, a schema binds only what follows a thought, and so does
	// not bind a reply that has none.
	think := p.options.Think && t.thinking && len(req.Schema) == 0
	predict := cmp.Or(max(req.MaxTokens, 0), defaultMaxTokens)
	if think {
		predict += thinkingTokens
	}
	return &api.ChatRequest{
		Model:     p.name + localSuffix,
		Messages:  messages,
		Tools:     tools,
		Format:    req.Schema,
		Think:     &api.ThinkValue{Value: think},
		KeepAlive: &api.Duration{Duration: p.options.KeepAlive},
		// A change of shift or num_ctx reloads the model and empties its prompt cache.
		Truncate: new(false),
		Shift:    new(false),
		Options:  map[string]any{"num_ctx": t.context, "num_predict": predict, "temperature": req.Temperature},
	}, nil
}

// wireMessages refuses a history in which calls and results do not pair up,
// because a renderer drops the odd ones without a word.
func wireMessages(messages []llm.Message, tools []llm.Tool) ([]api.Message, error) {
	if len(messages) == 0 {
		return nil, errors.New("the request has no messages")
	}
	wire := make([]api.Message, len(messages))
	var open []llm.ToolCall
	for i, m := range messages {
		w := api.Message{Role: string(m.Role), Content: defuse(m.Content), Thinking: defuse(m.Thinking)}
		switch {
		case m.Role == llm.RoleTool:
			if len(open) == 0 || !answers(m, open[0]) {
				return nil, fmt.Errorf("message %d is a tool result that does not follow its call", i)
			}
			w.ToolName, w.ToolCallID = defuse(open[0].Name), defuse(open[0].ID)
			open = open[1:]
		case len(open) > 0:
			return nil, fmt.Errorf("message %d stands where the result of %q belongs", i, open[0].Name)
		case len(m.Calls) > 0:
			// Gemma 4 prints such text after the results, and then opens no turn to answer in.
			w.Content = ""
			calls, err := wireCalls(m.Calls, tools)
			if err != nil {
				return nil, fmt.Errorf("message %d: %w", i, err)
			}
			w.ToolCalls, open = calls, m.Calls
		}
		wire[i] = w
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("the call of %q has no result", open[0].Name)
	}
	return wire, nil
}

func answers(result llm.Message, call llm.ToolCall) bool {
	return cmp.Or(result.CallID, call.ID) == call.ID && cmp.Or(result.ToolName, call.Name) == call.Name
}

func wireCalls(calls []llm.ToolCall, tools []llm.Tool) ([]api.ToolCall, error) {
	wire := make([]api.ToolCall, len(calls))
	for i, call := range calls {
		var given api.ToolCallFunctionArguments
		if raw := bytes.TrimSpace(aliased(tools, call, false)); len(raw) > 0 && string(raw) != "null" {
			if err := json.Unmarshal(raw, &given); err != nil {
				return nil, fmt.Errorf("the arguments of %q are not a JSON object: %w", call.Name, err)
			}
		}
		arguments := api.NewToolCallFunctionArguments()
		for key, value := range given.All() {
			arguments.Set(defuse(key), defuseValue(value))
		}
		wire[i] = api.ToolCall{
			ID:       defuse(call.ID),
			Function: api.ToolCallFunction{Index: i, Name: defuse(call.Name), Arguments: arguments},
		}
	}
	return wire, nil
}

func wireTools(tools []llm.Tool) (api.Tools, error) {
	var wire api.Tools
	for _, tool := range tools {
		if at := slices.IndexFunc(tool.Params, func(p llm.Param) bool { return hidden(p.Name) }); at >= 0 && len(tool.Schema) == 0 {
			return nil, fmt.Errorf("tool %q has a parameter named %q, which Gemma 4 would never be shown", tool.Name, tool.Params[at].Name)
		}
		parameters, err := wireParameters(tool)
		if err != nil {
			return nil, err
		}
		wire = append(wire, api.Tool{
			Type:     "function",
			Function: api.ToolFunction{Name: defuse(tool.Name), Description: defuse(tool.Description), Parameters: parameters},
		})
	}
	return wire, nil
}

func wireParameters(tool llm.Tool) (api.ToolFunctionParameters, error) {
	if len(tool.Schema) > 0 {
		parameters, _, err := declare(tool)
		return parameters, err
	}
	parameters := api.ToolFunctionParameters{Type: "object", Properties: api.NewToolPropertiesMap()}
	for _, param := range tool.Params {
		name := defuse(param.Name)
		parameters.Properties.Set(name, api.ToolProperty{Type: api.PropertyType{defuse(param.Type)}, Description: defuse(param.Description)})
		if param.Required {
			parameters.Required = append(parameters.Required, name)
		}
	}
	return parameters, nil
}
