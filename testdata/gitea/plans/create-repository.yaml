name: Create a repository
description: Use when the user wants a new repository or project for code.
sections:
  - view: repository-new
    steps:
      - text: Fill in the {{form:repository}}.
