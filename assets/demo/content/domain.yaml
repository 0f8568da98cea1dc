id: demo
app: Alderwick Permit Desk
origins: [self]
locales: [en, de, es]
identity: anonymous
private_selectors: [".private"]
withhold_unsourced: true
help_contact:
  name: Alderwick Service Desk
  email: service-desk@example.org
  url: https://example.org/alderwick/service-desk
privacy_url: https://example.org/alderwick/privacy
accessibility_url: https://example.org/alderwick/accessibility
greeting: Ask me about fees, deadlines and the rules of the permit desk, or where to find something on this page.
greeting_i18n:
  de: Fragen Sie mich nach Gebühren, Fristen und Regeln der Genehmigungsstelle oder danach, wo Sie etwas auf dieser Seite finden.
  es: Pregúnteme por las tasas, los plazos y las normas de la oficina de licencias, o dónde encontrar algo en esta página.
suggestions:
  - What is the fee for a street café permit?
  - Where is the New application button?
  - What does the status On hold mean?
  - How long does an applicant have to object to a refusal?
suggestions_i18n:
  de:
    - Wie hoch ist die Gebühr für ein Straßencafé?
    - Wo ist die Schaltfläche Neuer Antrag?
    - Was bedeutet der Status Ruhend?
    - Wie lange ist ein Widerspruch gegen eine Ablehnung möglich?
  es:
    - ¿Cuál es la tasa de una licencia de terraza?
    - ¿Dónde está el botón Nueva solicitud?
    - ¿Qué significa el estado En espera?
    - ¿Qué plazo hay para recurrir una denegación?
