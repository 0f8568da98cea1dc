name: Report a bug
description: Use when the user wants to report a bug or open a new issue.
sections:
  - view: issue-list
    steps:
      - text: Start with {{control:new-issue}}.
  - view: issue-new
    enter: {control: new-issue}
    steps:
      - text: Fill in the {{form:issue}}.
      - text: Send it with {{control:create-issue}}.
