- id: new-application
  label: New application
  label_i18n: { de: Neuer Antrag, es: Nueva solicitud }
  description: Opens the form for recording an application.
  description_i18n:
    de: Öffnet das Formular zum Erfassen eines Antrags.
    es: Abre el formulario para registrar una solicitud.
  locator: "#new-application"
  views: [application-list]
  effect: read

- id: submit-application
  label: Submit application
  label_i18n: { de: Antrag einreichen, es: Presentar solicitud }
  description: Saves the application and gives it a file number.
  description_i18n:
    de: Speichert den Antrag und vergibt ein Aktenzeichen.
    es: Guarda la solicitud y le asigna un número de expediente.
  llm_hint: Checks all three tabs at once and switches to the first tab that has an error.
  locator: "#submit-application"
  views: [application-new]
  effect: write

- id: more-menu
  label: More
  label_i18n: { de: Mehr, es: Más }
  description: Holds the export and the settings.
  description_i18n:
    de: Enthält den Export und die Einstellungen.
    es: Contiene la exportación y los ajustes.
  llm_hint: Only reveals its entries, on hover or keyboard focus. Never the last step of a task.
  locator: "#more-menu"
  effect: read

- id: export-csv
  label: Export as CSV
  label_i18n: { de: Als CSV exportieren, es: Exportar como CSV }
  description: Downloads all applications as a spreadsheet file. It is in the More menu.
  description_i18n:
    de: Lädt alle Anträge als Tabellendatei herunter. Zu finden im Menü Mehr.
    es: Descarga todas las solicitudes como hoja de cálculo. Está en el menú Más.
  llm_hint: The filters of the list have no effect on the file.
  locator: "#export-csv"
  effect: read
  prerequisites: [{ verb: hover, control: more-menu }]

- id: request-documents
  label: Request documents
  label_i18n: { de: Unterlagen nachfordern, es: Requerir documentos }
  description: Asks what is missing, before the application is put on hold.
  description_i18n:
    de: Fragt, was fehlt, bevor der Antrag ruhend gestellt wird.
    es: Pregunta qué falta antes de poner la solicitud en espera.
  llm_hint: Present only while the status is Received or In review.
  locator: "#request-documents"
  views: [application-detail]
  effect: read

- id: missing-documents
  label: Missing documents
  label_i18n: { de: Fehlende Unterlagen, es: Documentos que faltan }
  description: What the applicant still has to send.
  description_i18n:
    de: Was noch nachzureichen ist.
    es: Lo que el solicitante aún debe enviar.
  locator: "#hold-note"
  views: [application-detail]
  prerequisites: [{ verb: click, control: request-documents }]

- id: send-request
  label: Send request
  label_i18n: { de: Nachforderung senden, es: Enviar requerimiento }
  description: Records the request and puts the application on hold.
  description_i18n:
    de: Vermerkt die Nachforderung und stellt den Antrag ruhend.
    es: Registra el requerimiento y pone la solicitud en espera.
  locator: "#hold-confirm"
  views: [application-detail]
  effect: write
  prerequisites: [{ verb: click, control: request-documents }]
