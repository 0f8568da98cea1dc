- id: issue-new
  name: New issue
  url: /:owner/:repo/issues/new   # :name is one segment, * the rest
  detect: "#new-issue"            # optional; a view needs url, detect or both

- id: issue-list
  name: Issues
  url: /:owner/:repo/issues
