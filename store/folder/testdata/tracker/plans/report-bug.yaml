name: Report a bug
description: Use when the user wants to report a bug.
sections:
  - view: issue-list
    steps:
      - text: Start with {{control:new-issue}}.
  - view: issue-new
    enter: {control: new-issue}    # optional: how to get here from elsewhere; or {hint: …}
    steps:
      - text: Fill in {{form:issue}}.
        values: {title: New bug}
      - text: Send it with {{control:create-issue}}.
        verb: click                # click (default) | hover | set_value | select
