// Calls to the server, which has the rules and the players.

import { sleep } from "./dom.js";

export const BAD_REQUEST = 400;
const BUSY = 429;
const RETRY_MS = 400;
const TOO_HARD =
  "The Solver cannot search this position to the end in time. Choose another player under Level, or a smaller board.";

/**
 * Waits its turn while the server is busy.
 * @param {string} route @param {object} [body] @param {AbortSignal} [signal]
 */
async function call(route, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  for (;;) {
    const response = await fetch(`api/${route}`, { ...post, signal }).catch(() => {
      throw new Error("The server does not answer. Is plyground serve still running?");
    });
    const answer = await response.json();
    signal?.throwIfAborted();
    if (response.ok) return answer;
    if (response.status !== BUSY) throw new Error(answer.error, { cause: response.status });
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
}

/** @type {(setup: Setup, signal?: AbortSignal) => Promise<Scene>} */
export const position = (setup, signal) => call("position", setup, signal);

/** @type {(setup: Setup, opponent: Opponent, signal: AbortSignal) => Promise<Reply>} */
export const move = (setup, opponent, signal) =>
  call("move", { ...setup, ...opponent }, signal).catch((error) => {
    // The page sends only valid requests, so the solver refuses for one reason. The server's advice is about flags.
    throw opponent.player === "perfect" && error.cause === BAD_REQUEST ? new Error(TOO_HARD) : error;
  });

/** Why `model` cannot play `game`, or null if it can.
 * @type {(game: string, model: string, signal?: AbortSignal) => Promise<string | null>} */
export const standIn = async (game, model, signal) => (await call("model", { game, model }, signal)).stand_in;

/** @type {(setup: Setup, model: string, signal: AbortSignal) => Promise<AnalysisReply>} */
export const analysis = (setup, model, signal) => call("analysis", { ...setup, model }, signal);

/** The games in `text`. Those that do not state their game are played on `board`.
 * @type {(board: {game: string, seed: number}, text: string, form?: string) => Promise<Pasted>} */
export const records = (board, text, form) => call("records", { ...board, text, form });

/** The games in `text` as PGN or SGF, or with no text the start of `board`.
 * @type {(board: {game: string, seed: number}, text: string, form: string | undefined, format: string) => Promise<Transcript>} */
export const transcript = (board, text, form, format) => call("transcript", { ...board, text, form, format });

/** @type {(setup: Setup, signal: AbortSignal) => Promise<Review>} */
export const review = (setup, signal) => call("review", setup, signal);

/** @type {(signal?: AbortSignal) => Promise<Run[]>} */
export const runs = async (signal) => (await call("runs", undefined, signal)).runs;

/** @type {(run: string, signal: AbortSignal) => Promise<Metrics[]>} */
export const metrics = async (run, signal) =>
  (await call(`metrics?${new URLSearchParams({ run })}`, undefined, signal)).metrics;
