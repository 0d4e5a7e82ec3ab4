// Pasting the records of other programs, reviewing a game, and Gomoku's exact rule.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { PHONE, moves, myTurn, paste, play, plyground, press, settled, shows, start, startSite } from "./site.js";

const { runs, visit, close } = await startSite();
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

test("the review is the command's at every press, and the result reads the same in both places", () =>
  visit(async (page) => {
    const [game, file] = ["f5d6c3d3c4f4f6f3e6e7", path.join(runs, "game.txt")];
    writeFileSync(file, game);
    const expected = plyground("review", file).games[0].moves;
    const worst = expected.reduce((a, b) => (b.loss > a.loss ? b : a));
    await start(page, "Othello", { mode: "people" });
    await paste(page, game);
    for (const close of ["Close the review", "Review"]) {
      await press(page, "Review");
      await shows(page, new RegExp(`worst move is move \\d+, ${worst.move} .* about ${worst.loss.toFixed(2)} discs`));
      assert.deepEqual(await page.locator(".review tr > :nth-child(3)").allTextContents(), [
        "Loss (discs)",
        ...expected.map(({ loss }) => `≈${loss.toFixed(2)}`),
      ]);
      await press(page, close);
    }
    await paste(page, "e6f4e3f6g5d6e7f5c5");
    await shows(page, "13 to 0, and the 51 empty cells go to the winner: a win by 64");
    await press(page, "Review");
    await shows(page, "wins by 64: 13 to 0, and the 51 empty cells go to the winner.");
  }));

test("a review that is open can be closed, also once the game would not offer one", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people", size: "4" });
    await play(page, "b1", "a1");
    await press(page, "Step back");
    await press(page, "Review");
    await press(page, "Latest position");
    await shows(page, "Black to move");
    await press(page, "Close the review");
    assert.ok(await page.locator(".review").isHidden());
  }));

test("on a phone the board stays in sight of the review's rows", () =>
  visit(
    async (page) => {
      await start(page, "Othello", { mode: "people" });
      await paste(page, "e6f4e3f6g5d6e7f5c5");
      await press(page, "Review");
      const summary = await page.getByText("The worst move").boundingBox({ timeout: 60_000 });
      assert.ok(summary.y > 350 && summary.y < PHONE.viewport.height, "the board covers the summary");
      await press(page, "8. f5");
      await shows(page, "Move 7 of 9");
      const board = await page.locator(".stage .board").boundingBox();
      const row = await page.getByRole("button", { name: "8. f5" }).boundingBox();
      assert.ok(board.y >= 0 && board.y + board.height <= row.y && row.y < PHONE.viewport.height);
    },
    { device: PHONE },
  ));

test("As PGN converts the text that was pasted, and never loses it", () =>
  visit(
    async (page) => {
      await start(page, "Othello", { mode: "people" });
      await play(page, "d3");
      await press(page, "Copy / paste");
      const [box, sgf] = [page.locator("textarea"), "(;GM[2]PB[Alder]C[a comment];B[fe];W[df])"];
      await box.fill(sgf);
      await press(page, "As PGN");
      await shows(page, "Back to the text as it was");
      assert.match(await box.inputValue(), /Black "Alder"[^]*1\. f5 d6/);
      await press(page, "Back to the text as it was");
      assert.equal(await box.inputValue(), sgf);
      await box.fill("f5 a1");
      await press(page, "As PGN");
      await shows(page, "`a1`");
      assert.equal(await box.inputValue(), "f5 a1");
    },
    { expected: /400/ },
  ));

test("moves for another board are offered on the usual one, or refused with the size", () =>
  visit(
    async (page) => {
      await start(page, "Othello", { mode: "people", size: "6" });
      await paste(page, "a1 b2 c3");
      await shows(page, "read on this 6×6 board");
      await press(page, "Cancel");
      await paste(page, "f5d6c3");
      await shows(page, "does not fit this 6×6 board, and was read on the usual 8×8 one");
      await press(page, "1. f5 d6 c3");
      await page.locator("[data-cell=h8]").waitFor();
    },
    { expected: /400/ },
  ));
