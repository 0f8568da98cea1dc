package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// llamaCppForTests names llama.cpp's server and a model for it. The test that needs them starts it.
// Only conda has a build that we know, so without conda that test is skipped.
func (m *machine) llamaCppForTests(ctx context.Context) (env []string, err error) {
	bin, err := m.conda(ctx, "llama.cpp", llamaCpp, "cpu*")
	if errors.Is(err, errNoConda) {
		m.say("Leaving out the tests on llama.cpp: %v.", err)
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot set up llama.cpp: %w", err)
	}
	model, _, err := standIns()["smollm2-135m"](ctx, m)
	return []string{"LOTSE_TEST_LLAMA_SERVER=" + filepath.Join(bin, "llama-server"), "LOTSE_TEST_LLAMA_MODEL=" + model}, err
}
