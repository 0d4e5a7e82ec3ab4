// Who can take a seat, and what the server is asked for each.

const LEVEL_NAMES = ["Beginner", "Easy", "Medium", "Strong", "Strongest"];
const MOVE_TIME_MS = 1000;

/** The library's players: name, title, and the numbers of seats that each suits.
 * @type {[string, string, number[]][]} */
const PLAYERS = [
  ["random", "Random", [1, 2]],
  ["greedy", "Greedy", [1, 2]],
  ["policy", "Prior alone", [1, 2]],
  ["montecarlo", "Flat Monte-Carlo", [1, 2]],
  ["mcts", "Tree search (MCTS)", [1, 2]],
  ["minimax", "Minimax", [2]],
  ["alphabeta", "Alpha-beta", [2]],
  ["expectimax", "Expectimax", [1, 2]],
  ["beam", "Beam search", [1]],
  ["nrpa", "NRPA", [1]],
  ["perfect", "Solver (small positions)", [1, 2]],
];

/** Those that cannot handle dice, and the one that is only worth offering with them. */
const [NO_DICE, ONLY_DICE] = [["minimax", "alphabeta", "beam", "nrpa", "perfect"], ["expectimax"]];

/** @type {Seat} */
export const HUMAN = { player: "human", model: "learned" };

/** Whoever made the moves of a pasted game. @type {Seat} */
export const PASTED = { player: "pasted", model: "handcrafted" };

/** @type {Seat} */
export const STRONGEST = { player: "strongest", model: "learned" };

/** @param {Seat} seat */
export const isHuman = (seat) => seat.player === HUMAN.player;

/** @param {Seat} seat */
export const isComputer = (seat) => !isHuman(seat) && seat.player !== PASTED.player;

/** The levels of a game that alpha-beta plays. @param {[number, number]} epsilons The two lowest levels' random shares. */
export function searchLevels(epsilons) {
  const player = "alphabeta";
  return [
    ...epsilons.map((epsilon) => ({ note: `${100 * epsilon}% random`, opponent: { player, depth: 1, epsilon } })),
    ...[2, 4].map((depth) => ({ note: `looks ${depth} moves ahead`, opponent: { player, depth } })),
    { note: "thinks for a second", opponent: { player, time_ms: MOVE_TIME_MS } },
  ];
}

/** @param {Game} game @returns {[string, string][]} */
export const playerOptions = (game) => [
  ...game.levels.map(({ note }, index) => pair(LEVEL_NAMES[index].toLowerCase(), `${LEVEL_NAMES[index]}: ${note}`)),
  ...PLAYERS.filter(
    ([name, , seats]) => seats.includes(game.sides.length) && !(game.dice ? NO_DICE : ONLY_DICE).includes(name),
  ).map(([name, title]) => pair(name, title)),
];

/** @param {Game} game @param {Run[]} runs @returns {[string, string][]} */
export const modelOptions = (game, runs) => [
  ["learned", "The shipped model"],
  ["handcrafted", "Hand-written, no model"],
  ...runs
    .filter((run) => run.model && (run.game ?? game.id).startsWith(game.id))
    .map((run) => pair(`runs/${run.name}`, `Run ${run.name}`)),
];

/** @param {Game} game @param {Seat} seat @returns {Opponent} */
export function opponent(game, seat) {
  return { ...(level(game, seat)?.opponent ?? { player: seat.player, time_ms: MOVE_TIME_MS }), model: seat.model };
}

/** @param {Game} game @param {Seat} seat */
export const usesModel = (game, seat) => !["random", "greedy", "perfect"].includes(opponent(game, seat).player);

/** The model that a seat asks for, if any. @param {Game} game @param {Seat} seat */
export const modelOf = (game, seat) =>
  isComputer(seat) && usesModel(game, seat) && seat.model !== "handcrafted" ? seat.model : null;

/** A computer's name, and what guides it. @param {Game} game @param {Seat} seat */
export function describe(game, seat) {
  const title =
    playerOptions(game)
      .find(([name]) => name === seat.player)?.[1]
      .split(":")[0] ?? seat.player;
  if (!usesModel(game, seat)) return [title, level(game, seat)?.note ?? "computer"];
  const unguided = ["montecarlo", "mcts", "nrpa"].includes(seat.player);
  if (seat.model === "handcrafted") return [title, unguided ? "random playouts" : "hand-written"];
  return [title, seat.model === "learned" ? "learned model" : seat.model];
}

/** @param {Game} game @param {Seat} seat @returns {Level | undefined} */
const level = (game, seat) => game.levels[LEVEL_NAMES.findIndex((name) => name.toLowerCase() === seat.player)];

/** @type {(value: string, label: string) => [string, string]} */
const pair = (value, label) => [value, label];
