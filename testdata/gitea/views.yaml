- id: issue-list
  name: Issues
  url: /:owner/:repo/issues

- id: issue-new
  name: New issue
  url: /:owner/:repo/issues/new
  detect: "#new-issue"

- id: issue-detail
  name: Issue
  url: /:owner/:repo/issues/:number

- id: milestone-new
  name: New milestone
  url: /:owner/:repo/milestones/new

- id: repository-new
  name: New repository
  url: /repo/create
