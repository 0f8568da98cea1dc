package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lotse/installer/config"
	"lotse/store/history"
	"lotse/ui"
	"lotse/ui/api"
)

type domainFlags struct {
	Domain string `placeholder:"ID" help:"The domain's id (required)."`
	Locale string `placeholder:"TAG" help:"The language, such as de (default: the domain's first)."`
	JSON   bool   `help:"Print JSON."`
}

type askCommand struct {
	Flags    domainFlags `embed:""`
	Model    modelFlags  `embed:""`
	Question []string    `arg:"" help:"The question."`
}

func (c askCommand) Run(ctx context.Context, in *invocation) error {
	domain, err := in.domain()
	if err != nil {
		return err
	}
	request := api.AskRequest{Question: strings.Join(c.Question, " "), Locale: in.config.Locale}
	if strings.TrimSpace(request.Question) == "" {
		return wrongCall{errors.New("the question is empty; write it after the flags")}
	}
	var reply api.AskReply
	err = in.withAPI(ctx, access{model: true}, func(client *api.Client, service bool) error {
		if service {
			if err := in.noteIgnored(ctx, client); err != nil {
				return err
			}
		}
		if in.notes.interactive {
			in.notes.printf("Asking… A model on a CPU may take a minute. Ctrl-C stops it.\n")
		}
		reply, err = client.Ask(ctx, domain, request)
		return err
	})
	if err != nil {
		return err
	}
	turn := reply.Turn
	if turn.Status != history.StatusComplete {
		return fmt.Errorf("the answer was interrupted: %s", cmp.Or(reply.ModelTrouble, causeInWords(turn.Cause)))
	}
	if slices.Contains(turn.Answer.Notices, history.NoticeNoModel) {
		in.notes.printf("No model took part. %s\n", cmp.Or(reply.ModelTrouble, "It gave no usable reply to this question; ask again, or in other words."))
	}
	if in.config.JSON {
		return in.out.printJSON(turn.Answer)
	}
	printAnswer(in.out, turn.Answer)
	return nil
}

// noteIgnored names the model settings that were given for this call and that a
// running service, which has its own, will not use.
func (in *invocation) noteIgnored(ctx context.Context, client *api.Client) error {
	service, err := client.Status(ctx)
	if err != nil {
		return err
	}
	var ignored []string
	for key, differs := range map[string]bool{
		"ollama": in.config.OllamaShown() != service.Ollama,
		"model":  ui.ModelName(in.config) != service.Model,
	} {
		if origin := in.config.Origin(key); origin != "" && differs {
			ignored = append(ignored, origin)
		}
	}
	// A file or a variable is most likely the service's own.
	for _, key := range []string{"context", "think", "keep_alive"} {
		if origin := in.config.Origin(key); strings.HasPrefix(origin, "--") {
			ignored = append(ignored, origin)
		}
	}
	if len(ignored) == 0 {
		return nil
	}
	slices.Sort(ignored)
	uses := "no model"
	if service.Model != config.NoModel {
		uses = service.Model + " at " + service.Ollama
	}
	in.notes.printf("%s ignored: the running service answers, with %s. Restart it to change that.\n", strings.Join(ignored, ", "), uses)
	return nil
}

func causeInWords(cause history.Cause) string {
	switch cause {
	case history.CauseShutdown:
		return "the service is shutting down; ask again"
	case history.CauseModelFailed:
		return "the model broke off; look at Ollama's log, and ask again"
	default:
		return "it was stopped"
	}
}
