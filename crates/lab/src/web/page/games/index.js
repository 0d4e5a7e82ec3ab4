import { gomoku } from "./gomoku.js";
import { nim } from "./nim.js";
import { othello } from "./othello.js";
import { samegame } from "./samegame.js";

export const GAMES = [othello, gomoku, samegame, nim];

/** The game that a spec names. @param {string} spec */
export const gameOf = (spec) => GAMES.find((game) => game.id === spec.split(":")[0].toLowerCase());
