name: Create a milestone
description: Use when the user wants to add a milestone, or plan a release with a due date.
sections:
  - view: milestone-new
    steps:
      - text: Fill in the {{form:milestone}}.
