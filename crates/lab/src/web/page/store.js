// All that the page keeps: for each kind of game the current one, and the earlier ones.
//
// Every change to a game goes through `saveGame`, which first moves the stored game to the earlier
// ones unless the new one continues it. So no button, paste or second tab can lose a move.

const PREFIX = "plyground.";

/** What the browser refused to store. It lasts as long as the page. @type {Map<string, string>} */
const unsaved = new Map();

/** For each kind of game, the one that has just left this page's screen. @type {Map<string, SavedGame>} */
export const justReplaced = new Map();

/** @param {string} key @returns {any} */
export function read(key) {
  try {
    return JSON.parse(unsaved.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, JSON.stringify(value));
  }
}

/** Whether a reload would lose something, because the browser's storage is full or switched off. */
export const storageFailed = () => unsaved.size > 0;

/** @param {Game} game @param {any} saved */
const isGame = (game, saved) =>
  saved?.version === 1 && Array.isArray(saved.moves) && saved.seats?.length === game.sides.length;

/** @param {Game} game @returns {SavedGame | null} */
export function savedGame(game) {
  const saved = read(game.id);
  return isGame(game, saved) ? { ...saved, seconds: read(`${game.id}.seconds`) ?? saved.seconds } : null;
}

/** The latest first. @param {Game} game @returns {SavedGame[]} */
export const earlierGames = (game) => [read(`${game.id}.earlier`)].flat().filter((saved) => isGame(game, saved));

/** @param {Game} game */
export function deleteEarlierGames(game) {
  write(`${game.id}.earlier`, []);
  justReplaced.delete(game.id);
}

/** @param {Game} game @param {SavedGame} next */
export function saveGame(game, next) {
  const [current, earlier] = [savedGame(game), earlierGames(game)];
  if (current?.moves.length && !continues(next, current)) {
    const longer = keptGame(game, current);
    if (!longer) write(`${game.id}.earlier`, [current, ...earlier]);
    justReplaced.set(game.id, longer ?? current);
  }
  write(game.id, next);
  saveSeconds(game, next.seconds);
  // A game that has been brought back, or played again move for move, need not be listed.
  const isInNext = (/** @type {SavedGame} */ saved) => continues(next, saved);
  if (earlier.some(isInNext))
    write(
      `${game.id}.earlier`,
      earlierGames(game).filter((saved) => !isInNext(saved)),
    );
}

/** The timer has a key of its own, so that an idle tab never writes its game.
 * @param {Game} game @param {number} seconds */
export const saveSeconds = (game, seconds) => write(`${game.id}.seconds`, seconds);

/** Calls `changed` whenever another tab saves this kind of game.
 * @param {Game} game @param {(saved: SavedGame) => void} changed @param {AbortSignal} signal */
export function onSaveElsewhere(game, changed, signal) {
  const listener = (/** @type {StorageEvent} */ { key }) => {
    const saved = key === PREFIX + game.id && savedGame(game);
    if (saved) changed(saved);
  };
  addEventListener("storage", listener, { signal });
}

/** The stored game that has all the moves of `old`, if another has replaced it. @param {Game} game @param {SavedGame} old */
export const keptGame = (game, old) => earlierGames(game).find((saved) => continues(saved, old));

/** The computer's score on this board, if any stored game has it. @param {Game} game @param {SavedGame} board */
export const knownComputerGame = (game, board) =>
  [board, ...earlierGames(game)].find((saved) => saved.computerGame && sameBoard(saved, board))?.computerGame;

/** @type {(a: SavedGame, b: SavedGame) => boolean} */
const sameBoard = (a, b) => a.spec === b.spec && a.seed === b.seed && a.position === b.position;

/** Whether `next` starts with all the moves of `old`, by the same players. @param {SavedGame} next @param {SavedGame} old */
export function continues(next, old) {
  const lineups = next.lineups?.filter(({ ply }) => ply < old.moves.length);
  const samePlayers = !old.lineups || JSON.stringify(lineups) === JSON.stringify(old.lineups);
  return sameBoard(next, old) && samePlayers && old.moves.every((move, ply) => move === next.moves[ply]);
}

/** @param {Choices} choices @param {string} spec @param {Seat[]} seats @returns {SavedGame} */
export function newGame(choices, spec, seats) {
  const seed = Math.floor(Math.random() * 1e9);
  return { version: 1, choices, spec, seed, seats, lineups: [], moves: [], cursor: 0, paused: false, seconds: 0 };
}
