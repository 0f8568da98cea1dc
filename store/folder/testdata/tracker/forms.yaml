- id: issue
  name: Issue
  entry_control_id: new-issue
  submit_control_id: create-issue
  fields:
    - {id: title, label: Title, required: true}   # also: locator, default, tab
    - {id: due, label: Due date, visible_when: {field: kind, equals: Task}}
    - {id: kind, label: Kind, default: Bug}
