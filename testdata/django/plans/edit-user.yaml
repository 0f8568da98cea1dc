name: Change a user's details
description: Use when the user wants to change the name, email address or staff status of an existing user.
sections:
  - view: user
    enter: { hint: Open the user from the list of users. }
    steps:
      - text: Correct the {{form:person}}.
