- id: issue
  name: Issue form
  description: The title and text of a new issue.
  views: [issue-new]
  entry_control_id: new-issue
  submit_control_id: create-issue
  fields:
    - {id: title, label: Title, required: true, locator: "#issue_title"}
    - {id: body, label: Leave a comment, locator: "#new-issue textarea[name=content]"}

- id: comment
  name: comment box
  views: [issue-detail]
  submit_control_id: send-comment
  fields:
    - {id: text, label: Comment text, locator: "#comment-form textarea[name=content]", required: true}

- id: milestone
  name: milestone form
  views: [milestone-new]
  entry_control_id: new-milestone
  submit_control_id: create-milestone
  fields:
    - {id: title, label: Title, locator: ".new.milestone input[name=title]", required: true}
    - {id: due, label: Due date, locator: "input[name=deadline]"}

- id: repository
  name: repository form
  views: [repository-new]
  entry_control_id: new-repository
  submit_control_id: create-repository
  fields:
    - {id: name, label: Repository Name, locator: "#repo_name", required: true}
    - {id: private, label: Make repository private, locator: ".new-repo-form input[name=private]"}
    - {id: description, label: Description, locator: "#description"}
