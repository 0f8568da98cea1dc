id: tracker
app: Issue tracker
origins: ["${GITEA_ORIGIN:-http://127.0.0.1:3000}"]
locales: [en]
identity: anonymous
withhold_unsourced: true
help_contact:
  name: Engineering Service Desk
  email: engineering-desk@example.org
greeting: Ask me about the team's triage rules, or where to find something on this page.
suggestions:
  - How quickly must a new issue be triaged?
  - Where is the New Issue button?
  - Who may use the wontfix label?
