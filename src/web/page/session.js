// One game in progress: whose turn it is, and what follows a move. It draws nothing.

import * as api from "./api.js";
import { reason, sleep } from "./dom.js";
import { isHuman, opponent } from "./players.js";
import { write } from "./store.js";
import { sound } from "./sound.js";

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
  /** For each seat, why its model is not playing. @type {(string | null)[]} */
  standIns = [];
  /** What the computer scores on a one-player game's board. @type {Reply | null} */
  rival = null;
  /** Aborted when the position changes, which ends all that was asked about it. */
  #turn = new AbortController();

  /** @param {Game} game @param {SavedGame} saved @param {() => void} changed */
  constructor(game, saved, changed) {
    this.game = game;
    this.saved = saved;
    this.changed = changed;
  }

  /** @returns {Setup} */
  get setup() {
    const { spec, seed, moves, cursor } = this.saved;
    return { game: spec, seed, moves: moves.slice(0, cursor).join(" ") };
  }

  get signal() {
    return this.#turn.signal;
  }

  /** Whether the computer is held back, as it is while an earlier position is shown. */
  get halted() {
    return this.saved.paused || this.saved.cursor < this.saved.moves.length;
  }

  get mustPass() {
    return this.scene?.legal[0] === this.scene?.pass;
  }

  /** Whether a person has a move to choose. */
  get playable() {
    const mover = this.scene?.to_move ?? null;
    return !this.loading && mover !== null && isHuman(this.saved.seats[mover]) && !this.mustPass;
  }

  /** The model that hints and analyses come from: the opponent's, if it has one. */
  get model() {
    return this.saved.seats.find((seat) => !isHuman(seat) && seat.model !== "handcrafted")?.model ?? "learned";
  }

  /** The last ply at which a person had a choice, or −1. */
  get undoPly() {
    const { moves = [], movers = [], pass = null } = this.scene ?? {};
    return moves.findLastIndex((move, ply) => move !== pass && isHuman(this.saved.seats[movers[ply]]));
  }

  /** @param {string} move */
  play(move) {
    if (this.playable) this.#advance(move);
  }

  undo() {
    if (this.undoPly >= 0) this.#cut(this.undoPly);
  }

  /** Shows the position after `ply` moves, and keeps the later ones. @param {number} ply */
  step(ply) {
    const cursor = Math.max(0, Math.min(ply, this.saved.moves.length));
    if (cursor !== this.saved.cursor) this.update({ cursor });
  }

  /** Plays on from the position shown. */
  resume() {
    this.#cut(this.saved.cursor);
  }

  /** @param {Seat[]} seats @param {Choices} choices */
  reseat(seats, choices) {
    this.standIns = [];
    this.update({ seats, choices, plan: [] });
  }

  askHint() {
    if (!this.playable || this.hint !== null) return;
    this.hint = "";
    this.attempt(async (signal) => {
      const adviser = { ...opponent(this.game, { player: "strongest", model: this.model }), time_ms: HINT_MS };
      this.hint = (await api.move(this.setup, adviser, signal)).move;
    });
  }

  /** Counts a second of play. */
  tick() {
    if (document.hidden || this.halted || this.scene?.over !== false) return;
    this.saved.seconds += 1;
    write(this.game.id, this.saved);
  }

  close() {
    this.#turn.abort();
  }

  /** Stores a change, fetches the position, and lets whoever is to move move.
   * @param {Partial<SavedGame>} changes @param {boolean} [moved] */
  update(changes, moved = false) {
    write(this.game.id, Object.assign(this.saved, changes));
    this.#turn.abort();
    [this.#turn, this.loading, this.error, this.hint] = [new AbortController(), true, "", null];
    this.attempt(async (signal) => {
      const scene = await api.position(this.setup, signal);
      [this.scene, this.loading] = [scene, false];
      if (moved) sound(this.#soundOf(scene));
      this.changed();
      if (scene.to_move === null) await this.#findRival(scene, signal);
      else if (!this.halted && !this.playable) await this.#answer(scene, scene.to_move, signal);
    });
  }

  /** Runs work on the position shown, and reports its failure unless the position has changed since.
   * @param {(signal: AbortSignal) => Promise<void>} work */
  async attempt(work) {
    const { signal } = this;
    this.changed();
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.error = reason(error);
    }
    if (!signal.aborted) this.changed();
  }

  /** @param {number} ply */
  #cut(ply) {
    this.update({ moves: this.saved.moves.slice(0, ply), cursor: ply, paused: false });
  }

  /** @param {string} move */
  #advance(move) {
    const moves = [...this.saved.moves.slice(0, this.saved.cursor), move];
    this.update({ moves, cursor: moves.length, paused: false }, true);
  }

  /** @param {Scene} scene @param {number} seat @param {AbortSignal} signal */
  async #answer(scene, seat, signal) {
    const { plan = [] } = this.saved;
    const onPlan = scene.moves.every((move, ply) => move === plan[ply]);
    const pause = sleep(this.mustPass ? 2 * PAUSE_MS : PAUSE_MS);
    let move = this.mustPass ? scene.pass : onPlan && plan[scene.moves.length];
    if (!move) {
      const reply = await api.move(this.setup, opponent(this.game, this.saved.seats[seat]), signal);
      [move, this.standIns[seat], this.saved.plan] = [reply.move, reply.stand_in, [...scene.moves, ...reply.plan]];
    }
    await pause;
    signal.throwIfAborted();
    this.#advance(move);
  }

  /** @param {Scene} scene @param {AbortSignal} signal */
  async #findRival(scene, signal) {
    const { seats } = this.saved;
    if (this.rival || seats.length > 1 || !isHuman(seats[0]) || scene.moves.length === 0) return;
    const player = opponent(this.game, { player: "strongest", model: "learned" });
    this.rival = await api.move({ ...this.setup, moves: "" }, player, signal);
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
