name: Report a bug
description: Use when the user wants to report a bug, or to open, file or create an issue.
sections:
  - view: issue-list
    enter: {control: issues-tab}
    steps:
      - text: Start with {{control:new-issue}}.
  - view: issue-new
    enter: {control: new-issue}
    steps:
      - text: Fill in the {{form:issue}}.
      - text: Choose its kind under {{control:label}}.
        verb: select
        value: question
      - text: Send it with {{control:create-issue}}.
