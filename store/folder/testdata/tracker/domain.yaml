id: tracker
app: Issue tracker
app_i18n: {de: Vorgangsverwaltung}
origins: [https://tracker.example.org]
locales: [en, de]              # the first is the default
identity: anonymous            # anonymous | signed | sso
hints: /agent-hints.json       # optional
private_selectors: [".salary"] # optional
help_contact: {name: Service desk, email: help@example.org, phone: 0301234}
greeting: Ask me about the tracker.
suggestions: ["How do I report a bug?"]
suggestions_i18n: {de: ["Wie melde ich einen Fehler?"]}
withhold_unsourced: true
