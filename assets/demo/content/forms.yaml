- id: application
  name: Application form
  name_i18n: { de: Antragsformular, es: Formulario de solicitud }
  description: Records a new application, over three tabs.
  description_i18n:
    de: Erfasst einen neuen Antrag auf drei Registerkarten.
    es: Registra una nueva solicitud en tres pestañas.
  llm_hint: Choose the permit type before the rest of its tab, because it decides which fields exist.
  views: [application-new]
  entry_control_id: new-application
  submit_control_id: submit-application
  fields:
    - id: applicant
      label: Applicant name
      label_i18n: { de: Name des Antragstellers, es: Nombre del solicitante }
      locator: "#applicant"
      tab: Applicant
      tab_i18n: { de: Antragsteller, es: Solicitante }
      required: true
    - id: email
      label: Email
      label_i18n: { de: E-Mail, es: Correo electrónico }
      locator: "#email"
      tab: Applicant
      tab_i18n: { de: Antragsteller, es: Solicitante }
      required: true
    - id: kind
      label: Applicant type
      label_i18n: { de: Art des Antragstellers, es: Tipo de solicitante }
      locator: "#kind"
      tab: Applicant
      tab_i18n: { de: Antragsteller, es: Solicitante }
      default: Company
      default_i18n: { de: Unternehmen, es: Empresa }
    - id: charity
      label: Charity number
      label_i18n: { de: Vereinsregisternummer, es: Número de registro de la entidad }
      locator: "#charity"
      tab: Applicant
      tab_i18n: { de: Antragsteller, es: Solicitante }
      required: true
      visible_when: { field: kind, equals: Charity, equals_i18n: { de: Gemeinnütziger Verein, es: Entidad benéfica } }
    - id: type
      label: Permit type
      label_i18n: { de: Genehmigungsart, es: Tipo de licencia }
      locator: "#type"
      tab: Project
      tab_i18n: { de: Vorhaben, es: Proyecto }
      required: true
    - id: address
      label: Site address
      label_i18n: { de: Adresse des Vorhabens, es: Dirección del proyecto }
      locator: "#address"
      tab: Project
      tab_i18n: { de: Vorhaben, es: Proyecto }
      required: true
    - id: cost
      label: Construction cost in euros
      label_i18n: { de: Baukosten in Euro, es: Coste de la obra en euros }
      locator: "#cost"
      tab: Project
      tab_i18n: { de: Vorhaben, es: Proyecto }
      required: true
      visible_when: { field: type, equals: Building, equals_i18n: { de: Bauvorhaben, es: Obra } }
    - id: guests
      label: Expected guests
      label_i18n: { de: Erwartete Gäste, es: Asistentes previstos }
      locator: "#guests"
      tab: Project
      tab_i18n: { de: Vorhaben, es: Proyecto }
      required: true
      visible_when: { field: type, equals: Event, equals_i18n: { de: Veranstaltung, es: Evento } }
    - id: description
      label: Description
      label_i18n: { de: Beschreibung, es: Descripción }
      locator: "#description"
      tab: Project
      tab_i18n: { de: Vorhaben, es: Proyecto }
    - id: procedure
      label: Procedure
      label_i18n: { de: Verfahren, es: Procedimiento }
      locator: "#procedure"
      tab: Handling
      tab_i18n: { de: Bearbeitung, es: Tramitación }
      default: Standard
      default_i18n: { de: Regelverfahren, es: Ordinario }
    - id: channel
      label: Received by
      label_i18n: { de: Eingang über, es: Vía de entrada }
      locator: "#channel"
      tab: Handling
      tab_i18n: { de: Bearbeitung, es: Tramitación }
      default: Counter
      default_i18n: { de: Schalter, es: Ventanilla }
