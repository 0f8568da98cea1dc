name: Comment on an issue
description: Use when the user wants to comment on an issue, or reply to it.
sections:
  - view: issue-detail
    enter: { hint: Open the issue by its title in the list. }
    steps:
      - text: Write in the {{form:comment}}.
