name: Add a redirect
description: Use when the user wants an old address or path to redirect or forward to a new one.
sections:
  - view: redirect-new
    steps:
      - text: Fill in the {{form:redirect}}.
