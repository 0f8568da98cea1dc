- id: new-issue
  label: New Issue
  description: Opens the form for a new issue.
  locator: a.issue-list-new
  views: [issue-list]
  effect: read

- id: create-issue
  label: Create Issue
  description: Saves the issue.
  llm_hint: The browser refuses to send the form while the title is empty.
  locator: "#new-issue button.ui.primary"
  views: [issue-new]
  effect: write

- id: issue-labels
  label: Labels
  description: Opens the list of labels for this issue.
  llm_hint: Not the Labels button of the issue list, which edits the repository's labels.
  locator: .issue-sidebar-combo[data-update-url*="/labels"] > .dropdown
  views: [issue-detail]

- id: close-issue
  label: Close Issue
  description: Closes the issue.
  llm_hint: Reads "Close with Comment" once the comment box has text, and reopens an issue that is closed.
  locator: "#status-button"
  views: [issue-detail]
  effect: write
