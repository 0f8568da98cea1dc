- id: issue
  name: Issue form
  description: The title and text of a new issue.
  views: [issue-new]
  entry_control_id: new-issue
  submit_control_id: create-issue
  fields:
    - {id: title, label: Title, required: true, locator: "#issue_title"}
    - {id: body, label: Leave a comment, locator: "#new-issue textarea[name=content]"}
