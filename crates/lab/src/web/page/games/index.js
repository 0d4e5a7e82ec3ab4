import { gomoku } from "./gomoku.js";
import { nim } from "./nim.js";
import { othello } from "./othello.js";
import { pig } from "./pig.js";
import { samegame } from "./samegame.js";
import { twenty48 } from "./twenty48.js";

export const GAMES = [othello, gomoku, samegame, nim, twenty48, pig];

/** The game that a spec names. @param {string} spec */
export const gameOf = (spec) => GAMES.find((game) => game.id === spec.split(":")[0].toLowerCase());
