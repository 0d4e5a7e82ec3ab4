// Pasting the records of other programs, reviewing a game, and Gomoku's exact rule.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { moves, myTurn, paste, play, press, settled, shows, start, startSite } from "./site.js";

const { visit, close } = await startSite();
after(close);

test("a pasted record brings its own game, board and start", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await paste(page, "(;GM[4]SZ[9]AB[aa]AW[bb];B[cc];W[dd])");
    await page.locator("[data-cell=i9]").waitFor();
    await page.reload();
    await settled(page);
    assert.deepEqual(await moves(page), ["c3", "d4"]);
    await press(page, "Copy / paste");
    await press(page, "As SGF");
    await page.waitForFunction(() => globalThis.document.querySelector("textarea").value.includes("AB[aa]AW[bb]"));
  }));

test("lines of moves are one game, and several games are offered by name", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await paste(page, "f5 d6 c3\nd3 c4");
    await page.getByRole("button", { name: "c4", exact: true }).first().waitFor();
    await page.locator("dialog").waitFor({ state: "detached" });
    await settled(page);
    assert.deepEqual(await moves(page), ["f5", "d6", "c3", "d3", "c4"]);
    await paste(page, '[Event "One"]\n1. f5 d6 *\n[Event "<b>Two"]\n1. f5 f6 *');
    await press(page, "2. <b>Two");
    await settled(page);
    assert.deepEqual(await moves(page), ["f5", "f6"]);
  }));

test("an ended game is reviewed, and a move there shows the position before it", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "1-2", last: "wins", mode: "people" });
    await play(page, "a1", "b2");
    await press(page, "Review");
    await shows(page, "The result last changed hands at move 1, a1, where b1 was better (proved).");
    assert.deepEqual((await page.locator(".review .swing > *").allTextContents()).slice(0, 3), ["1. a1", "b1", "2"]);
    await press(page, "2. b2");
    await shows(page, "Move 1 of 2");
    assert.ok(await page.locator(".review .chart svg").first().isVisible());
  }));

test("under the exact rule six in a row do not win", () =>
  visit(async (page) => {
    await start(page, "Gomoku", { size: "9", rule: "exact", mode: "people" });
    await play(page, "a1", "a9", "b1", "b9", "c1", "c9", "e1", "d9", "f1", "i5", "d1");
    assert.ok(await myTurn(page));
    await play(page, "e9");
    await shows(page, "White wins");
    assert.equal(await page.locator(".winning").count(), 5);
  }));
