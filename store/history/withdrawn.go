package history

// CauseWithdrawn interrupts the turn of a user who has signed out, or has lost a right that it began with.
const CauseWithdrawn Cause = "withdrawn"
