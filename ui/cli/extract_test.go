//go:build unix

package cli

import "testing"

func TestExtract(t *testing.T) {
	s := newSite(t)
	s.write("fees.html", "<title>Fee list</title><nav>Home</nav><h1>Fees</h1><p>Pay at the desk.")
	s.write("fees.xlsx", "cells")
	s.run(0, "extract", "fees.html").prints("# Fees\n\nPay at the desk.", "!Home")
	s.run(0, "extract", "--json", "fees.html").prints(`"title":"Fee list"`, `"headings":["Fees"]`)
	s.run(1, "extract", "fees.xlsx").notes("fees.xlsx", "as CSV")
	s.run(1, "extract", "missing.pdf").notes("check its path")
	s.run(1, "extract", "content").notes("not a regular file")
}
