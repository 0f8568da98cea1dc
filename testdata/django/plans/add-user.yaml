name: Add a user
description: Use when the user wants to create a user account for somebody.
sections:
  - view: user-new
    steps:
      - text: Fill in the {{form:new-user}}.
  - view: user
    steps:
      - text: Add the {{form:person}}.
