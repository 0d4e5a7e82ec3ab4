// The shapes that the page's modules share. Only the type checker reads this file.

/** A game, its start and the moves since, as the server takes them. */
interface Setup {
  game: string;
  seed: number;
  position?: string;
  moves: string;
}

/** The answer of /api/position. */
interface Scene {
  game: string;
  moves: string[];
  movers: number[];
  position: string;
  to_move: number | null;
  legal: string[];
  actions: number[];
  gains: number[];
  groups: (number | null)[];
  over: boolean;
  returns: number[];
  rows: number;
  cols: number;
  pass: string | null;
}

/** The keys of /api/move that describe the player. */
interface Opponent {
  player: string;
  model?: string;
  time_ms?: number;
  depth?: number;
  width?: number;
  epsilon?: number;
}

interface Reply {
  move: string;
  value: number | null;
  plan: string[];
  stand_in: string | null;
}

interface MoveValues {
  move: string;
  learned: number | null;
  prior: number | null;
  handcrafted: number | null;
}

interface AnalysisReply {
  moves: MoveValues[];
  stand_in: string | null;
}

/** The answer of /api/records. */
interface Pasted {
  games: PastedGame[];
  notes: string[];
}

interface PastedGame {
  game: string;
  position: string | null;
  moves: string[];
  label: string;
}

/** The answer of /api/transcript. */
interface Transcript {
  text: string;
  notes: string[];
}

/** The answer of /api/review. */
interface Review {
  summary: string;
  graph: number[];
  moves: MoveReview[];
}

interface MoveReview {
  move: string;
  mover: number;
  best: string;
  value: number;
  loss: number;
  unit: "discs" | "points" | "result";
  exact: boolean;
  swing: string[] | null;
  learned?: { best: string; value: number };
  handcrafted?: { best: string; value: number };
}

interface Run {
  name: string;
  game: string | null;
  model: boolean;
  report: boolean;
  /** Null for a folder that is no training run. */
  state: "training" | "stopped" | "finished" | null;
  /** The command that resumes a stopped run. */
  resume: string | null;
  age: number | null;
}

interface Metrics {
  games: number;
  cpu_seconds: number;
  value_loss: number | null;
  prior_loss: number | null;
  scores: { name: string; kind: "score" | "points" | "share"; value: number; ci: [number, number] | null }[];
}

/** Who sits on one side. `player` is `human`, `pasted`, a level's id or a player's name. */
interface Seat {
  player: string;
  model: string;
}

/** Who sat on each side from the move at `ply` on, each with the model that really played. */
interface Lineup {
  ply: number;
  seats: Seat[];
}

/** The fields of the New Game form. */
type Choices = Record<string, string>;

/** A game as the browser stores it. */
interface SavedGame {
  version: 1;
  choices: Choices;
  spec: string;
  seed: number;
  /** The start of a pasted game, if it is not the one that the seed draws. */
  position?: string;
  /** Who is asked for the moves to come. */
  seats: Seat[];
  /** Who made `moves`. A stored game may lack it. */
  lineups?: Lineup[];
  moves: string[];
  /** How many of `moves` the board shows. */
  cursor: number;
  /** The whole game, as a planning player means to play it. */
  plan?: string[];
  /** In a one-player game, the strongest level's game on the same board. */
  computerGame?: Reply;
  paused: boolean;
  seconds: number;
}

interface Field {
  name: string;
  label: string;
  value: string;
  /** Values and their labels; a field without them takes text. */
  options?: [string, string][];
  range?: [number, number];
  when?: (choices: Choices) => boolean;
}

interface Level {
  note: string;
  opponent: Opponent;
}

/** The part of a scene that is enough to draw the pieces. */
type Picture = Pick<Scene, "game" | "position" | "rows" | "cols"> & Partial<Scene>;

interface View {
  element: HTMLElement;
  /** `playable` says whether a person may move now. */
  draw(scene: Picture, playable: boolean): void;
  /** The element that stands for a legal move. */
  anchor(move: string): HTMLElement | undefined;
  /** For a board whose pieces the analysis must not cover: takes each move's label, to show in its own way. */
  annotate?(labels: Map<string, HTMLElement>): void;
  /** For a game in which an arrow key is a move. */
  arrow?(key: string): void;
  focus(): void;
}

interface Game {
  id: string;
  title: string;
  tagline: string;
  /** What the opening status says, where the spec's keys change what `tagline` does. */
  goal?(spec: string): string;
  rules(spec: string): string[];
  /** A move in words that start with `verb`, where its name alone says too little. */
  wordsFor?(move: string, verb: "take" | "took"): string;
  /** How the game ended, where the score does not say it all. */
  ending?(scene: Scene, lastMover: string): string | undefined;
  /** The sides' names, one for each seat. */
  sides: string[];
  /** Whether chance acts during the game. */
  dice?: boolean;
  /** The least time before the computer's move, in a game that has very many. */
  pauseMs?: number;
  fields: Field[];
  /** From beginner to strongest. */
  levels: Level[];
  cover: Picture;
  /** Throws an error for the player to read if the choices make no game. */
  spec(choices: Choices, computerStarts: boolean): string;
  view(scene: Picture, play: (move: string) => void): View;
  /** The number to show beside each side, if the game has one. */
  score(scene: Scene): number[];
}
