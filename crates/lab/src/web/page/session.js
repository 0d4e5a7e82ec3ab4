// The state of the game on the screen, and every way to change it. It draws nothing.
//
// `saved` is what lasts, and changes only through `#save`. The other fields are the server's answers
// about the position shown, and `refresh` drops them whenever that changes.

import * as api from "./api.js";
import { isTheComputer, playersOf, withMove } from "./credit.js";
import { reason, sleep } from "./dom.js";
import { STRONGEST, isHuman, modelOf, opponent } from "./players.js";
import { sound } from "./sound.js";
import {
  continues,
  justReplaced,
  keptGame,
  knownComputerGame,
  onSaveElsewhere,
  saveGame,
  saveSeconds,
} from "./store.js";
import { watchPlayingTab } from "./tabs.js";

/** The least time before the computer's move or a pass, so that the move before it can be seen. */
const PAUSE_MS = 550;
const HINT_MS = 500;

export class Session {
  /** @type {Scene | null} */
  scene = null;
  /** Whether `scene` is out of date. */
  loading = true;
  error = "";
  /** The suggested move; empty while it is being found. @type {string | null} */
  hint = null;
  analysing = false;
  /** @type {AnalysisReply | null} */
  analysis = null;
  /** Whether another tab made the last change. That tab then makes the computer's moves. */
  following = false;
  /** Whether another tab has taken back moves or started another game, since this one last changed it. */
  replacedElsewhere = false;
  /** For each seated model, why it cannot play this board, or null if it can. @type {Map<string, string | null>} */
  #standIns = new Map();
  /** Aborted when the position changes, which ends all requests about it. */
  #requests = new AbortController();

  /** @param {Game} game @param {SavedGame} saved @param {() => void} changed @param {AbortSignal} closed */
  constructor(game, saved, changed, closed) {
    this.game = game;
    /** @type {Readonly<SavedGame>} */
    this.saved = saved;
    this.changed = changed;
    onSaveElsewhere(game, (saved) => this.#follow(saved), closed);
    const follows = () => this.following;
    watchPlayingTab(game, follows, () => this.#takeOver(), closed);
    closed.addEventListener("abort", () => this.#requests.abort());
  }

  /** @returns {Setup} */
  get setup() {
    const { spec, seed, position, moves, cursor } = this.saved;
    return { game: spec, seed, position, moves: moves.slice(0, cursor).join(" ") };
  }

  /** The game to its last move, whichever position is shown. @returns {Setup} */
  get wholeGame() {
    return { ...this.setup, moves: this.saved.moves.join(" ") };
  }

  /** Whether an earlier position is shown. */
  get reviewing() {
    return this.saved.cursor < this.saved.moves.length;
  }

  /** Whether the computer is held back. */
  get halted() {
    return this.saved.paused || this.reviewing || this.following;
  }

  get mustPass() {
    return this.scene?.legal[0] === this.scene?.pass;
  }

  /** Whether a person has a move to choose. */
  get playable() {
    const mover = this.scene?.to_move ?? null;
    return !this.loading && mover !== null && isHuman(this.saved.seats[mover]) && !this.mustPass;
  }

  /** Who really makes the next moves: the hand-written player, where a seat's model cannot. @returns {Seat[]} */
  get seats() {
    return this.saved.seats.map((seat) => {
      const model = modelOf(this.game, seat);
      return { player: seat.player, model: model && !this.#standIns.get(model) ? model : "handcrafted" };
    });
  }

  /** The server's reasons why seated models cannot play. */
  get standIns() {
    return this.#models.flatMap((model) => this.#standIns.get(model) ?? []);
  }

  /** A game that was stored without lineups counts as its present players'. */
  get lineups() {
    return this.saved.lineups ?? (this.saved.moves.length ? [{ ply: 0, seats: this.seats }] : []);
  }

  /** Whom to name for each side: those who played it, or while the game goes on, who plays it now. */
  get players() {
    const { scene, lineups } = this;
    const past = scene && lineups.length && (scene.over || this.reviewing);
    return this.seats.map((seat, side) => (past ? playersOf(lineups, scene, side) : [seat]));
  }

  /** Whether this is a finished one-player game to compare with the computer's on the same board. */
  get comparable() {
    const { scene, players } = this;
    const isPuzzle = players.length === 1 && !this.game.dice;
    return Boolean(scene?.over && scene.moves.length && isPuzzle && !isTheComputer(players, 0));
  }

  /** The model that analyses: the opponent's, if it has one. */
  get model() {
    return this.#models[0] ?? "learned";
  }

  /** The last ply at which a person had a choice, or −1. */
  get undoPly() {
    const { moves = [], movers = [], pass = null } = this.scene ?? {};
    return moves.findLastIndex((move, ply) => move !== pass && isHuman(this.saved.seats[movers[ply]]));
  }

  get #models() {
    return [...new Set(this.saved.seats.flatMap((seat) => modelOf(this.game, seat) ?? []))];
  }

  /** @param {string} move */
  play(move) {
    if (!this.playable) return;
    justReplaced.delete(this.game.id);
    this.#advance(move);
  }

  /** At an earlier position it only steps back, since the later moves are not the ones being taken back. */
  undo() {
    if (this.loading || this.undoPly < 0) return;
    if (this.reviewing) this.step(this.undoPly);
    else this.#cut(this.undoPly);
  }

  /** Shows the position after `ply` moves, and keeps the later ones. @param {number} ply */
  step(ply) {
    const cursor = Math.max(0, Math.min(ply, this.saved.moves.length));
    if (cursor !== this.saved.cursor) this.#change({ cursor });
  }

  pause() {
    this.#change({ paused: true });
  }

  /** Plays on from the position shown. */
  resume() {
    this.#cut(this.saved.cursor);
  }

  /** Changes who makes the moves to come. @param {Seat[]} seats @param {Choices} choices */
  reseat(seats, choices) {
    this.#save({ seats, choices, plan: [] });
    this.#standIns.clear();
    this.refresh();
  }

  askHint() {
    if (!this.playable || this.hint !== null) return;
    [this.hint, this.error] = ["", ""];
    const model = this.seats.find((seat) => seat.model !== "handcrafted")?.model ?? "learned";
    const adviser = { ...opponent(this.game, { ...STRONGEST, model }), time_ms: HINT_MS };
    this.#attempt(async (signal) => {
      try {
        this.hint = (await api.move(this.setup, adviser, signal)).move;
      } finally {
        if (!signal.aborted) this.hint ||= null;
      }
    });
  }

  toggleAnalysis() {
    this.analysing = !this.analysing;
    this.#analyse();
    this.changed();
  }

  /** Counts a second of play. */
  tick() {
    if (document.hidden || this.halted || this.scene?.over !== false) return;
    this.saved = { ...this.saved, seconds: this.saved.seconds + 1 };
    saveSeconds(this.game, this.saved.seconds);
  }

  /** Fetches the position, and lets the computer do what is its to do. @param {boolean} [moved] */
  refresh(moved = false) {
    this.#requests.abort();
    this.#requests = new AbortController();
    [this.loading, this.error, this.hint, this.analysis] = [true, "", null, null];
    this.#attempt(async (signal) => {
      const [scene] = await Promise.all([api.position(this.setup, signal), this.#checkModels(signal)]);
      signal.throwIfAborted();
      [this.scene, this.loading] = [scene, false];
      if (moved) sound(this.#soundOf(scene));
      this.#analyse();
      this.changed();
      if (this.comparable) await this.#findComputerGame(signal);
      else if (scene.to_move !== null && !this.halted && !this.playable)
        await this.#reply(scene, scene.to_move, signal);
    });
  }

  /** @param {Partial<SavedGame>} changes */
  #save(changes) {
    // Lineups are filled in only once it is known which models could have played.
    const checked = this.#models.every((model) => this.#standIns.has(model));
    this.saved = { ...this.saved, ...(checked && { lineups: this.lineups }), ...changes };
    this.following = this.replacedElsewhere = false;
    saveGame(this.game, this.saved);
  }

  /** @param {Partial<SavedGame>} changes @param {boolean} [moved] */
  #change(changes, moved) {
    this.#save(changes);
    this.refresh(moved);
  }

  /** @param {SavedGame} saved */
  #follow(saved) {
    if (saved.spec !== this.saved.spec) this.#standIns.clear();
    if (!continues(saved, this.saved)) {
      const kept = this.saved.moves.length > 0 && keptGame(this.game, this.saved);
      if (kept) justReplaced.set(this.game.id, kept);
      else justReplaced.delete(this.game.id);
      this.replacedElsewhere = true;
    }
    [this.saved, this.following] = [saved, true];
    this.refresh();
  }

  #takeOver() {
    this.following = false;
    if (this.playable) this.changed();
    else this.refresh();
  }

  /** Runs work on the position shown, and reports its failure unless the position has changed since.
   * @param {(signal: AbortSignal) => Promise<void>} work */
  async #attempt(work) {
    const { signal } = this.#requests;
    this.changed();
    try {
      await work(signal);
    } catch (error) {
      const refused = error instanceof Error && error.cause === api.BAD_REQUEST;
      if (refused && (await this.#lostModel(signal)) && !signal.aborted) this.refresh();
      if (!signal.aborted) this.error = reason(error);
    }
    if (!signal.aborted) this.changed();
  }

  /** Whether a model that could play no longer can, as when its run is deleted in the middle of a game.
   * @param {AbortSignal} signal */
  async #lostModel(signal) {
    const before = this.standIns.length;
    for (const model of this.#models.filter((model) => this.#standIns.get(model) === null)) {
      this.#standIns.set(model, await api.standIn(this.saved.spec, model, signal).catch(() => null));
    }
    return this.standIns.length > before;
  }

  /** @param {AbortSignal} signal */
  async #checkModels(signal) {
    for (const model of this.#models.filter((model) => !this.#standIns.has(model))) {
      this.#standIns.set(model, await api.standIn(this.saved.spec, model, signal));
    }
  }

  #analyse() {
    if (!this.analysing || this.analysis || this.loading || this.scene?.over) return;
    this.#attempt(async (signal) => {
      // A run that has gone cannot be asked for, so its column is left empty here.
      const why = this.#standIns.get(this.model);
      const reply = await api.analysis(this.setup, why ? "learned" : this.model, signal);
      const unlearned = (/** @type {MoveValues} */ move) => ({ ...move, learned: null, prior: null });
      this.analysis = why ? { moves: reply.moves.map(unlearned), stand_in: why } : reply;
    });
  }

  /** @param {number} ply */
  #cut(ply) {
    const lineups = this.lineups.filter((lineup) => lineup.ply < ply);
    this.#change({ moves: this.saved.moves.slice(0, ply), lineups, cursor: ply, paused: false });
  }

  /** A move is stored with the dice that followed it, which the server rolls.
   * @param {string} move @param {string[]} [plan] */
  #advance(move, plan = this.saved.plan) {
    if (!this.game.dice) return this.#append(move, plan);
    this.loading = true;
    this.#attempt(async (signal) => {
      const { moves } = await api.position({ ...this.setup, moves: `${this.setup.moves} ${move}` }, signal);
      this.#append(moves[moves.length - 1], plan);
    });
  }

  /** @param {string} move @param {string[] | undefined} plan */
  #append(move, plan) {
    const { cursor } = this.saved;
    const [moves, lineups] = [[...this.saved.moves.slice(0, cursor), move], withMove(this.lineups, cursor, this.seats)];
    this.#change({ moves, lineups, plan, cursor: moves.length, paused: false }, true);
  }

  /** Makes the computer's move, or a forced pass. @param {Scene} scene @param {number} side @param {AbortSignal} signal */
  async #reply(scene, side, signal) {
    let { plan = [] } = this.saved;
    const onPlan = scene.moves.every((move, ply) => move === plan[ply]);
    const pause = sleep(this.mustPass ? 2 * PAUSE_MS : (this.game.pauseMs ?? PAUSE_MS));
    let move = this.mustPass ? scene.pass : onPlan && plan[scene.moves.length];
    if (!move) {
      const seat = this.seats[side];
      const reply = await api.move(this.setup, opponent(this.game, seat), signal);
      // A run's model can be damaged or replaced in the middle of a game.
      if (reply.stand_in) this.#standIns.set(seat.model, reply.stand_in);
      [move, plan] = [reply.move, reply.plan.length ? [...scene.moves, ...reply.plan] : []];
    }
    await pause;
    signal.throwIfAborted();
    this.#advance(move, plan);
  }

  /** The search is timed, so it would score differently each time. Its first result is stored.
   * @param {AbortSignal} signal */
  async #findComputerGame(signal) {
    if (this.saved.computerGame) return;
    const start = { ...this.setup, moves: "" };
    const known = knownComputerGame(this.game, this.saved);
    this.#save({ computerGame: known ?? (await api.move(start, opponent(this.game, STRONGEST), signal)) });
  }

  /** @param {Scene} scene */
  #soundOf(scene) {
    if (!scene.over) return this.mustPass ? "pass" : "move";
    const { seats } = this.saved;
    if (seats.length === 2 && scene.returns[0] === 0) return "draw";
    const lost = seats.some(isHuman) && seats.every((seat, index) => !isHuman(seat) || scene.returns[index] < 0);
    return lost ? "loss" : "win";
  }
}
