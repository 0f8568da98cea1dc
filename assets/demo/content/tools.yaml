- name: find_parcel
  title: Search the land register
  title_i18n: { de: Im Liegenschaftskataster suchen, es: Buscar en el catastro }
  description: >-
    Use when the user names an address or a parcel number and wants its zoning, or whether it lies in
    the conservation area. Does not search applications, owners or fees. If nothing matches, say so.
  description_i18n:
    de: >-
      Verwenden, wenn zu einer Adresse oder Flurstücksnummer nach der Gebietsart oder der Lage im
      Denkmalbereich gefragt wird. Sucht keine Anträge, Eigentümer oder Gebühren. Ohne Treffer das offen sagen.
    es: >-
      Usar cuando se indique una dirección o un número de parcela para saber su uso o si está en el
      conjunto histórico. No busca solicitudes, propietarios ni tasas. Si no hay resultados, decirlo.
  parameters:
    query: { type: string, required: true, description: Part of an address or a parcel number }
  effect: read
  runtime_spec: { kind: page, method: GET, url: "/demo/api/parcels?q={query}" }
