const paths = {
  pause: "M9 6v12M15 6v12",
  play: "M8 5.5v13l10-6.5Z",
  skip: "m6 6 8 6-8 6ZM18 6v12",
  chat: "M4 5h16v11H10l-4 4v-4H4Z",
  shield: "M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6ZM9 12l2.2 2.2L15 10",
  eye: "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12ZM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Z",
  book: "M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12",
  question: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.01",
  dash: "M7 12h10",
};

/** Glyph is an icon that only plans need, and that the first answer therefore does not load. */
export function Glyph({ name }: { name: keyof typeof paths }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
