package openai

import (
	"encoding/json"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"

	"lotse/agent/llm"
	"lotse/agent/llm/remote"
)

// replay is what a server that reasons between tool calls wants back, in the fields that it came in.
type replay struct {
	Message map[string]string `json:"message,omitempty"`
	// Calls holds each call's extra_content, by its id.
	Calls map[string]json.RawMessage `json:"calls,omitempty"`
}

func (p *Provider) request(req llm.Request, d dialect) sdk.ChatCompletionNewParams {
	messages, tools := remote.Pack(req)
	params := sdk.ChatCompletionNewParams{Model: p.options.Model}
	for _, m := range messages {
		params.Messages = append(params.Messages, wireMessage(m.Message, d))
	}
	for _, t := range tools {
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: t.Name, Description: sdk.String(t.Description), Parameters: remote.Fields(t.Parameters()),
		}))
	}
	if len(req.Schema) > 0 {
		schema, strict := llm.Portable(req.Schema)
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Schema: schema, Strict: sdk.Bool(strict)},
		}
		if len(tools) > 0 {
			params.ToolChoice.OfAuto = sdk.String("none")
		}
	}

	// As on Ollama, a server may apply a schema only after a thought.
	think := p.options.Think && len(req.Schema) == 0
	limit := remote.MaxTokens(req)
	if (think || d.thinks) && limit > 1 { // A warm-up asks for one token.
		limit += remote.ThinkingTokens
	}
	if d.noMaxTokens {
		params.MaxCompletionTokens = sdk.Int(limit)
	} else {
		params.MaxTokens = sdk.Int(limit)
	}
	if !d.noTemperature {
		params.Temperature = sdk.Float(req.Temperature)
	}
	if !d.noUsage {
		params.StreamOptions.IncludeUsage = sdk.Bool(true)
	}
	switch {
	case d.templated:
		params.SetExtraFields(map[string]any{"chat_template_kwargs": map[string]bool{"enable_thinking": think}})
	case d.noEffort:
	case think:
		params.ReasoningEffort = "medium"
	default:
		params.ReasoningEffort = "none"
	}
	return params
}

func wireMessage(m llm.Message, d dialect) sdk.ChatCompletionMessageParamUnion {
	switch {
	case m.Role == llm.RoleSystem:
		return sdk.SystemMessage(m.Content)
	case m.Role == llm.RoleUser:
		return sdk.UserMessage(m.Content)
	case m.Role == llm.RoleTool:
		return sdk.ToolMessage(m.Content, m.CallID)
	case len(m.Calls) == 0:
		return sdk.AssistantMessage(m.Content)
	}
	var kept replay
	_ = json.Unmarshal(m.Calls[0].Replay, &kept) // A call that was repaired from text has none.
	var assistant sdk.ChatCompletionAssistantMessageParam
	for _, call := range m.Calls {
		wire := sdk.ChatCompletionMessageFunctionToolCallParam{
			ID: call.ID, Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Arguments)},
		}
		if extra := kept.Calls[call.ID]; extra != nil {
			wire.SetExtraFields(map[string]any{"extra_content": extra})
		}
		assistant.ToolCalls = append(assistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: &wire})
	}
	if !d.noReasoning {
		for field, text := range kept.Message {
			assistant.SetExtraFields(map[string]any{field: llm.Defuse(text)})
		}
	}
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}

// adapt notes the parameter that the server has rejected.
func (d *dialect) adapt(e *remote.Exchange) {
	switch {
	case !d.noMaxTokens && e.Rejects("max_completion_tokens"):
		d.noMaxTokens, d.thinks = true, true
	case !d.noEffort && e.Rejects("reasoning_effort", "reasoning value", "support thinking"):
		d.noEffort = true
	case !d.noTemperature && e.Rejects("temperature"):
		d.noTemperature = true
	case !d.noUsage && e.Rejects("stream_options"):
		d.noUsage = true
	case !d.noReasoning && e.Rejects("reasoning"):
		d.noReasoning = true
	}
}
