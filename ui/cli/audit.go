package cli

import (
	"context"
	"errors"
	"net/url"

	"lotse/store/audit"
	"lotse/ui/api"
)

type auditCommand struct {
	Verify auditVerifyCommand `cmd:"" help:"Find an altered, missing or reordered entry."`
	Export auditExportCommand `cmd:"" help:"Print the log as JSON Lines."`
}

type auditVerifyCommand struct {
	Head string `placeholder:"N:MAC" help:"A head that an earlier verification printed, which the log must still hold."`
	JSON bool   `help:"Print the report as JSON."`
}

func (c auditVerifyCommand) Run(ctx context.Context, in *invocation) error {
	return in.withRecords(ctx, func(client *api.Client) error {
		report, err := client.VerifyAudit(ctx, c.Head)
		if err != nil {
			return err
		}
		if in.config.JSON {
			err = in.out.printJSON(report)
		} else {
			printAuditReport(in.out, report)
		}
		if report.Findings != nil {
			return errors.New("the audit log is not whole; copy the data folder as evidence, and compare the log with a backup or an export")
		}
		return err
	})
}

func printAuditReport(out *terminal, r audit.Report) {
	for _, finding := range r.Findings {
		out.printf("fault: %s\n", finding)
	}
	for _, note := range r.Notes {
		out.printf("note: %s\n", note)
	}
	if r.Trimmed > 0 {
		out.printf("note: retention has removed the entries up to %d\n", r.Trimmed)
	}
	if r.Findings == nil {
		out.printf("The audit log is whole. Entries: %d. Head: %s\n", r.Entries, r.Head)
	}
}

type auditExportCommand struct {
	Domain string `placeholder:"ID" help:"Only this domain's entries."`
	Action string `placeholder:"NAME" help:"Only this action, such as sign_in."`
	Since  string `placeholder:"DAY" help:"From this day (UTC) or RFC 3339 time on."`
	Until  string `placeholder:"DAY" help:"Before this day or time."`
	After  string `placeholder:"N" help:"Only entries after this number."`
}

// Run takes the domain only from its flag: a default one must not narrow an export unseen.
func (c auditExportCommand) Run(ctx context.Context, in *invocation) error {
	filter := url.Values{"action": {c.Action}, "since": {c.Since}, "until": {c.Until}, "after": {c.After}}
	return in.withRecords(ctx, func(client *api.Client) error {
		return client.ExportAudit(ctx, c.Domain, filter, func(line audit.Line) error { return in.out.printJSON(line) })
	})
}
