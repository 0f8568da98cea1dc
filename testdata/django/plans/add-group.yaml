name: Add a group
description: Use when the user wants to create a group, a team or a role.
sections:
  - view: group-new
    steps:
      - text: Fill in the {{form:group}}.
