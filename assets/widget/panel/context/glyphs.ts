export const glyphs = {
  pin: "M9 3h6v6l3 5H6l3-5ZM7.5 3h9M12 14v7",
  pencil: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19ZM14 6.5l3.5 3.5",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
};
