- id: group
  name: group form
  views: [group-new]
  entry_control_id: add-group
  submit_control_id: save
  fields:
    - { id: name, label: Name, locator: "#id_name", required: true }

- id: redirect
  name: redirect form
  views: [redirect-new]
  entry_control_id: add-redirect
  submit_control_id: save
  fields:
    - { id: site, label: Site, locator: "#id_site", required: true, default: example.com }
    - { id: from, label: Redirect from, locator: "#id_old_path", required: true, description: "A path, such as /old/." }
    - { id: to, label: Redirect to, locator: "#id_new_path" }

- id: new-user
  name: user form
  views: [user-new]
  entry_control_id: add-user
  submit_control_id: save
  fields:
    - { id: username, label: Username, locator: "#id_username", required: true }
    - { id: password, label: Password, locator: "#id_password1", required: true }
    - { id: confirmation, label: Password confirmation, locator: "#id_password2", required: true }

- id: person
  name: personal details
  views: [user]
  submit_control_id: save
  fields:
    - { id: first_name, label: First name, locator: "#id_first_name" }
    - { id: last_name, label: Last name, locator: "#id_last_name" }
    - { id: email, label: Email address, locator: "#id_email" }
    - { id: staff, label: Staff status, locator: "#id_is_staff", description: Lets the user sign in here. }
