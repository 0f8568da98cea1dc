/** A compass needle in a speech bubble, as a path on a grid of 24. */
export const emblem = "M12 3a9 9 0 1 1-4.2 16.96L3 21l1.04-4.8A9 9 0 0 1 12 3Zm3.6 5.4-5.1 2.1-2.1 5.1 5.1-2.1Z";
