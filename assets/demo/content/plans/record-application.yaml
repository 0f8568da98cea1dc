name: Record a new application
name_i18n: { de: Einen neuen Antrag erfassen, es: Registrar una nueva solicitud }
description: Use when the user wants to enter, create or file a new permit application.
description_i18n:
  de: Verwenden, wenn ein neuer Antrag erfasst, angelegt oder eingereicht werden soll.
  es: Usar cuando se quiera registrar, crear o presentar una nueva solicitud de licencia.
sections:
  - view: application-list
    steps:
      - text: Start with {{control:new-application}}.
        text_i18n:
          de: Beginnen Sie mit {{control:new-application}}.
          es: Empiece con {{control:new-application}}.
  - view: application-new
    enter: { control: new-application }
    steps:
      - text: Fill in the {{form:application}}.
        text_i18n:
          de: Füllen Sie das {{form:application}} aus.
          es: Rellene el {{form:application}}.
      - text: Save it with {{control:submit-application}}.
        text_i18n:
          de: Speichern Sie mit {{control:submit-application}}.
          es: Guárdela con {{control:submit-application}}.
