package task

import (
	"fmt"
	"testing"
)

func TestWays(t *testing.T) {
	for markdown, want := range map[string]string{
		"A file from {{control:x}} is private.":                                        "[]",
		"Fees rose. To renew, click\r\n{{control:x}}. Wait.\r\n\r\nRenewals are free.": "[{renew [To renew, click {{control:x}}. Wait.]}]",
		"To renew, click A. To return, click B.":                                       "[{renew [To renew, click A.]} {return [To return, click B.]}]",
		"To renew a loan:\n\n1. Click A.\n2. To be sure, click B.":                     "[{renew a loan [To renew a loan: Click A. To be sure, click B.]}]",
		"1) Click A.\n\n## Returning\nLike this:\n1. Click B.\n   Then wait.":          "[{Loans [Click A.]} {Returning [Click B. Then wait.]}]",
		"- To renew, click A.\n- To return, click B.":                                  "[{renew [To renew, click A.]} {return [To return, click B.]}]",
		"Um zu verlängern, klicken Sie A.":                                             "[{zu verlängern [Um zu verlängern, klicken Sie A.]}]",
	} {
		if got := fmt.Sprint(Ways("Loans", markdown)); got != want {
			t.Errorf("%q\n got %s\nwant %s", markdown, got, want)
		}
	}
}
