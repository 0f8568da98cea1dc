package catalog

// Recording is how much of a domain's conversations is kept. Empty is full.
type Recording string

// The levels of recording.
const (
	RecordingFull            Recording = "full"
	RecordingWithoutIdentity Recording = "without-identity"
	RecordingNone            Recording = "none"
)
