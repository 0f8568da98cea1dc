name: Add a label to an issue
description: Use when the user wants to label, tag or mark an existing issue.
sections:
  - view: issue-detail
    enter: {hint: Open the issue by its title in the list.}
    steps:
      - text: Choose it under {{control:issue-labels}}.
        verb: select
