- id: new-issue
  label: New Issue
  description: Opens the form for a new issue.
  locator: 'a.button[href$="/issues/new"]'
  views: [issue-list, issue-detail]
  effect: read
  prerequisites: [{control: issues-tab}]

- id: create-issue
  label: Create Issue
  description: Saves the issue.
  llm_hint: The browser refuses to send the form while the title is empty.
  locator: "#new-issue button.ui.primary:not([type=button])"
  views: [issue-new]
  effect: write

- id: issue-labels
  label: Labels
  description: Opens the list of labels for this issue.
  llm_hint: Not the Labels button of the issue list, which edits the repository's labels.
  locator: .issue-sidebar-combo[data-update-url*="/labels"] > .dropdown
  views: [issue-detail]
  effect: write

- id: close-issue
  label: Close Issue
  description: Closes the issue.
  llm_hint: Reads "Close with Comment" once the comment box has text, and reopens an issue that is closed.
  locator: "#status-button"
  views: [issue-detail]
  effect: write

- id: issues-tab
  label: Issues
  description: Lists the repository's issues.
  locator: '.secondary-nav a.item[href$="/issues"]'
  effect: read

# The dropdown has no accessible name. On a new issue it saves nothing by itself.
- id: label
  label: Labels
  description: Sorts the issue into a kind, such as bug or enhancement.
  locator: '#new-issue .issue-sidebar-combo:has([name="label_ids"]) > .ui.dropdown'
  views: [issue-new]
  effect: read

- id: send-comment
  label: Comment
  description: Publishes the comment.
  llm_hint: Disabled while the comment is empty.
  locator: "#comment-button"
  views: [issue-detail]
  effect: write

- id: milestones
  label: Milestones
  description: Lists the repository's milestones.
  locator: '.page-content a[href$="/milestones"]'
  effect: read
  prerequisites: [{control: issues-tab}]

- id: new-milestone
  label: New Milestone
  description: Opens the form for a new milestone.
  locator: 'a.button[href$="/milestones/new"]'
  effect: read
  prerequisites: [{control: milestones}]

- id: create-milestone
  label: Create Milestone
  description: Saves the milestone.
  views: [milestone-new]
  effect: write

- id: create-menu
  label: Create…
  description: The plus sign at the top of every page.
  locator: '#navbar .dropdown:has(a[href$="/repo/create"])'
  effect: read

- id: new-repository
  label: New Repository
  description: Opens the form for a new repository.
  locator: '#navbar a[href$="/repo/create"]'
  effect: read
  prerequisites: [{control: create-menu}]

- id: create-repository
  label: Create Repository
  description: Saves the repository.
  views: [repository-new]
  effect: write
