name: Request missing documents
name_i18n: { de: Fehlende Unterlagen nachfordern, es: Requerir los documentos que faltan }
description: Use when the user wants to ask an applicant for missing documents or put an application on hold.
description_i18n:
  de: Verwenden, wenn fehlende Unterlagen nachgefordert oder ein Antrag ruhend gestellt werden soll.
  es: Usar cuando se quiera pedir documentos al solicitante o poner una solicitud en espera.
sections:
  - view: application-detail
    enter:
      hint: Open the application by its file number in the list.
      hint_i18n:
        de: Öffnen Sie den Antrag über sein Aktenzeichen in der Liste.
        es: Abra la solicitud desde su número de expediente en la lista.
    steps:
      - text: Choose {{control:request-documents}}.
        text_i18n:
          de: Wählen Sie {{control:request-documents}}.
          es: Elija {{control:request-documents}}.
      - text: Name everything you need under {{control:missing-documents}}.
        text_i18n:
          de: Nennen Sie unter {{control:missing-documents}} alles, was Sie benötigen.
          es: Indique todo lo que necesita en {{control:missing-documents}}.
        verb: set_value
      - text: Confirm with {{control:send-request}}.
        text_i18n:
          de: Bestätigen Sie mit {{control:send-request}}.
          es: Confirme con {{control:send-request}}.
      - text: The request now stands at the top of the {{zone:case-history}}.
        text_i18n:
          de: Die Nachforderung steht nun oben im {{zone:case-history}}.
          es: El requerimiento aparece ahora al principio del {{zone:case-history}}.
