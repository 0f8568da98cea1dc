name: Export the applications
name_i18n: { de: Die Anträge exportieren, es: Exportar las solicitudes }
description: Use when the user wants to download the applications as a CSV file or a spreadsheet.
description_i18n:
  de: Verwenden, wenn die Anträge als CSV-Datei oder Tabelle heruntergeladen werden sollen.
  es: Usar cuando se quiera descargar las solicitudes como archivo CSV u hoja de cálculo.
sections:
  - view: application-list
    steps:
      - text: Download the file with {{control:export-csv}}.
        text_i18n:
          de: Laden Sie die Datei mit {{control:export-csv}} herunter.
          es: Descargue el archivo con {{control:export-csv}}.
