console.debug(PANEL_FILE);
