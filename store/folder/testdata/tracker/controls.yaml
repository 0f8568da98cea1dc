- id: create-issue
  label: Create Issue
  description: Saves the issue.          # for the user
  llm_hint: Disabled until titled.       # for the model only
  locator: "#new-issue button.primary"   # optional; otherwise found by label
  views: [issue-new]                     # optional
  effect: write                          # optional: read | write
  prerequisites: [{verb: click, control: more-menu}]   # optional

- id: more-menu
  label: More
  label_i18n: {de: Weitere Einträge}

- id: new-issue
  label: New Issue
