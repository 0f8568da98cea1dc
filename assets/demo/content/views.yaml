- id: application-list
  name: Applications
  name_i18n: { de: Anträge, es: Solicitudes }
  url: /demo/

- id: application-new
  name: New application
  name_i18n: { de: Neuer Antrag, es: Nueva solicitud }
  url: /demo/applications/new

# By DOM rule: the "not found" page has the same kind of address.
- id: application-detail
  name: Application details
  name_i18n: { de: Antragsdetails, es: Detalles de la solicitud }
  detect: "#application-detail"

- id: report
  name: Workload report
  name_i18n: { de: Auslastungsbericht, es: Informe de carga }
  url: /demo/report

- id: settings
  name: Settings
  name_i18n: { de: Einstellungen, es: Ajustes }
  url: /demo/settings
