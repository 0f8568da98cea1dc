- id: sidebar
  name: Sidebar
  description: Labels and assignees.
  locator: .issue-content-right
  views: [issue-new]
