package ollama

import (
	"strings"

	"github.com/ollama/ollama/types/model"

	"lotse/store/fault"
)

// localSuffix makes the server itself refuse a model that runs elsewhere, which
// leaves no gap between our check and our use.
const localSuffix = ":local"

// DefaultModel names the Gemma 4 size for a machine with that much memory.
//
// The 26b model works with fewer parameters per token than e4b does, so it is the
// better choice wherever it fits.
func DefaultModel(memoryBytes uint64) string {
	// A machine sold with 32 GB reports somewhat less.
	if memoryBytes >= 30<<30 {
		return "gemma4:26b"
	}
	return "gemma4:e4b"
}

// localName returns the name without localSuffix. A cloud name is refused here,
// unsent, since the server forwards even a question about it.
func localName(raw string) (string, error) {
	name := strings.TrimSpace(raw)
	for lastTag(name) == "local" {
		name = name[:strings.LastIndex(name, ":")]
	}
	if tag := lastTag(name); tag == "cloud" || strings.HasSuffix(tag, "-cloud") {
		return "", fault.New(fault.Invalid,
			"%s is a model in Ollama's cloud, so prompts would leave this network. Choose a local model, such as %s.", name, DefaultModel(0))
	}
	if !model.ParseName(name).IsValid() {
		return "", fault.New(fault.Invalid, "%q is not a model name. Write it as NAME or NAME:TAG, such as %s.", raw, DefaultModel(0))
	}
	return name, nil
}

func lastTag(name string) string {
	i := strings.LastIndex(name, ":")
	if i < 0 {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(name[i+1:]))
}

// sameName compares as the server does: without regard to case, and with the
// default registry and tag filled in.
func sameName(a, b string) bool {
	return model.ParseName(a).EqualFold(model.ParseName(b))
}
