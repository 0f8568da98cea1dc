- id: issue-filters
  name: Filter bar
  description: Narrows the list by state, label, milestone, author or assignee.
  locator: "#issue-filters"
  views: [issue-list]

- id: issue-sidebar
  name: Issue sidebar
  description: Where an issue's labels, milestone and assignees are set.
  locator: .issue-content-right
  views: [issue-new, issue-detail]
