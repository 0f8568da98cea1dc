# The start page lists each model in its content, every other page in its sidebar.
- id: add-group
  label: Add group
  locator: ".model-group a.addlink"
  effect: read

- id: add-redirect
  label: Add redirect
  locator: ".model-redirect a.addlink"
  effect: read

- id: add-user
  label: Add user
  locator: ".model-user a.addlink"
  effect: read

- id: save
  label: Save
  description: Saves the record.
  locator: "input[name=_save]"
  effect: write
