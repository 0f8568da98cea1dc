- id: status-summary
  name: Status summary
  name_i18n: { de: Statusübersicht, es: Resumen de estados }
  description: How many applications are in each status.
  description_i18n:
    de: Wie viele Anträge in welchem Status sind.
    es: Cuántas solicitudes hay en cada estado.
  locator: "#status-summary"
  views: [application-list]

- id: filter-bar
  name: Filter bar
  name_i18n: { de: Filterleiste, es: Barra de filtros }
  description: Narrows the list by text, permit type or status.
  description_i18n:
    de: Grenzt die Liste nach Text, Genehmigungsart oder Status ein.
    es: Acota la lista por texto, tipo de licencia o estado.
  locator: "#filters"
  views: [application-list]

- id: case-history
  name: Case history
  name_i18n: { de: Verlauf, es: Historial }
  description: Every change of status, newest first, with its reason.
  description_i18n:
    de: Alle Statusänderungen mit Begründung, die neueste zuerst.
    es: Todos los cambios de estado con su motivo, del más reciente al más antiguo.
  locator: "#history"
  views: [application-detail]
