// What a reload keeps. Where the browser refuses storage, it lasts as long as the page.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} key @returns {any} */
export function read(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(`plyground.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function write(key, value) {
  try {
    localStorage.setItem(`plyground.${key}`, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
}

/** @param {Game} game @returns {SavedGame | null} */
export function savedGame(game) {
  const saved = read(game.id);
  return saved?.version === 1 && Array.isArray(saved.moves) && saved.seats?.length === game.sides.length ? saved : null;
}

/** @param {Choices} choices @param {string} spec @param {Seat[]} seats @returns {SavedGame} */
export function newGame(choices, spec, seats) {
  const seed = Math.floor(Math.random() * 1e9);
  return { version: 1, choices, spec, seed, seats, moves: [], cursor: 0, paused: false, seconds: 0 };
}
