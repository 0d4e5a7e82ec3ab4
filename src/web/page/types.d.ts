// The shapes that the page's modules share. Only the type checker reads this file.

/** A game, its start and the moves since, as the server takes them. */
interface Setup {
  game: string;
  seed: number;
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

interface Run {
  name: string;
  game: string | null;
  model: boolean;
  report: boolean;
  training: boolean;
  age: number | null;
}

interface Metrics {
  games: number;
  cpu_seconds: number;
  value_loss: number | null;
  prior_loss: number | null;
  scores: { name: string; kind: "score" | "points" | "share"; value: number; ci: [number, number] | null }[];
}

/** Who sits on one side. `player` is `human`, a level's id or a player's name. */
interface Seat {
  player: string;
  model: string;
}

/** The fields of the New Game form. */
type Choices = Record<string, string>;

/** A game as the browser stores it. */
interface SavedGame {
  version: 1;
  choices: Choices;
  spec: string;
  seed: number;
  seats: Seat[];
  moves: string[];
  /** How many of `moves` the board shows. */
  cursor: number;
  /** The whole game, as a planning player means to play it. */
  plan?: string[];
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
  focus(): void;
}

interface Game {
  id: string;
  title: string;
  tagline: string;
  /** What the opening status says, where the spec's keys change what `tagline` does. */
  goal?(spec: string): string;
  rules: string[];
  /** The sides' names, one for each seat. */
  sides: string[];
  fields: Field[];
  /** From beginner to strongest. */
  levels: Level[];
  cover: Picture;
  spec(choices: Choices, computerStarts: boolean): string;
  view(scene: Picture, play: (move: string) => void): View;
  /** The number to show beside each side, if the game has one. */
  score(scene: Scene): number[];
}
