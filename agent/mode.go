package agent

import "lotse/store/history"

// ModeRule is stored with each turn. Raise it with any change to modeOf.
const ModeRule = 2

// KnowsRule reports whether a recorded mode means what it does today. A turn that a crash cut off has met no rule.
func KnowsRule(rule int, complete bool) bool {
	return rule >= 1 && rule <= ModeRule || rule == 0 && !complete
}

// modeOf derives the badge from what the runtime saw. What was only loaded is no evidence.
func modeOf(e history.Evidence) history.Mode {
	switch {
	case e.NoAnswer:
		return history.ModeUnknown
	case e.RegisteredSteps > 0 || e.ToolResults > 0:
		return history.ModeVerified
	case (e.Citations > 0 || e.Guide) && e.Unsourced == 0 && e.Contradicted == 0:
		return history.ModeDocumented
	case e.Observations > 0 || e.Pointers > 0:
		return history.ModePage
	}
	return history.ModeGuess
}
