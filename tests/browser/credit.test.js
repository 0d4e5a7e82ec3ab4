// The page names whoever really played, and says no more than the values do.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import {
  choose,
  clickToTheEnd,
  headline,
  myTurn,
  paste,
  play,
  press,
  seats,
  setLevel,
  settled,
  shows,
  start,
  startSite,
} from "./site.js";

const { runs, visit, close } = await startSite();
after(close);

const UNFIT = "the hand-written player stands in: no shipped model plays othello:rows=6,cols=6.";

test("a stand-in is announced in New Game, and named before its first move and after a reload", () =>
  visit(async (page) => {
    await press(page, "Play Othello");
    await choose(page, { size: "6" });
    await shows(page, UNFIT);
    await choose(page, { size: "8" });
    await page.locator("dialog .note").waitFor({ state: "hidden" });
    await choose(page, { size: "6" });
    await press(page, "Start");
    await myTurn(page);
    assert.deepEqual(await seats(page), ["You: black", "Easy: hand-written"]);
    await play(page, "e4");
    await myTurn(page);
    await page.reload();
    await myTurn(page);
    assert.deepEqual(await seats(page), ["You: black", "Easy: hand-written"]);
    await shows(page, UNFIT);
  }));

test("a stand-in's SameGame is the hand-written player's, also while it is watched", () =>
  visit(async (page) => {
    await start(page, "SameGame", { size: "6", colours: "1" });
    await clickToTheEnd(page);
    await shows(page, /The hand-written player scores \d+/);
    await shows(page, "no shipped model plays samegame");
    await press(page, "Watch its game");
    await settled(page);
    assert.deepEqual(await seats(page), ["Strongest: hand-written"]);
  }));

test("a damaged model is called damaged", () =>
  visit(async (page) => {
    mkdirSync(path.join(runs, "broken"));
    writeFileSync(path.join(runs, "broken/model.safetensors"), Buffer.alloc(64));
    await press(page, "Play Othello");
    await choose(page, { model: "runs/broken" });
    await shows(page, /stands in: .*damaged/);
    await press(page, "Start");
    await myTurn(page);
    assert.equal((await seats(page))[1], "Easy: hand-written");
    await press(page, "Analysis");
    await shows(page, /no values from runs\/broken: .*damaged/);
  }));

test("Level after the end changes neither the winner nor the players", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "1", player: "strongest" });
    await play(page, "a1");
    await shows(page, "You lose");
    await setLevel(page, { mode: "second", player: "beginner" });
    await page.reload();
    await settled(page);
    assert.equal(await headline(page), "You lose");
    assert.deepEqual(await seats(page), ["You: first", "Strongest: perfect play"]);
  }));

test("the computer's SameGame score stays the computer's", () =>
  visit(async (page) => {
    await start(page, "SameGame", { size: "6", colours: "1", mode: "watch", player: "greedy" });
    await shows(page, "The computer scored 1156");
    await setLevel(page, { mode: "alone" });
    assert.equal(await headline(page), "The computer scored 1156");
  }));

test("a side that changed hands is credited to both, and a pasted game to nobody", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "1-1-1", last: "wins", mode: "people" });
    await play(page, "a1", "b1");
    await shows(page, "Second took 1 from column b (b1).");
    await setLevel(page, { mode: "second", player: "strongest" });
    await shows(page, "First wins");
    assert.equal((await seats(page))[0], "First: a person; then Strongest, perfect play");
    await paste(page, "# matches:heaps=1\na1");
    await shows(page, "Second wins");
    assert.deepEqual(await seats(page), ["First: pasted moves", "Second: pasted moves"]);
  }));

test("the computer plays a finished board once, so its score outlasts a reload", () =>
  visit(async (page) => {
    let searches = 0;
    await page.route("**/api/move", (route) =>
      route.fulfill({ json: { move: "a1", value: 100 + ++searches, plan: ["a1"], stand_in: null } }),
    );
    await start(page, "SameGame", { size: "6", colours: "1" });
    await clickToTheEnd(page);
    await shows(page, "scores 101 on the same board");
    await page.reload();
    await shows(page, "scores 101 on the same board");
    assert.equal(searches, 1);
  }));

test("the analysis names its model, and tells a tie from a preference", () =>
  visit(async (page) => {
    await start(page, "Othello");
    await myTurn(page);
    let values;
    await page.route("**/api/analysis", (route) => {
      const moves = ["d3", "c4", "f5"].map((move, at) => ({
        move,
        learned: values[0][at],
        prior: 0.3,
        handcrafted: values[1][at],
      }));
      return route.fulfill({ json: { moves, stand_in: null } });
    });
    const cases = {
      "Both prefer d3.": [
        [0.5, 0, 0],
        [0.2, 0, 0],
      ],
      "They disagree: the model prefers d3; the hand-written evaluation prefers c4.": [
        [0.5, 0, 0],
        [0, 0.2, 0],
      ],
      "The model has d3, c4 tied for best; the hand-written evaluation prefers c4.": [
        [0.501, 0.5, 0],
        [0, 0.2, 0],
      ],
      "The model prefers d3; the hand-written evaluation rates all moves the same.": [
        [0.5, 0, 0],
        [0.2, 0.2, 0.2],
      ],
    };
    for (const [sentence, figures] of Object.entries(cases)) {
      values = figures;
      await page.reload();
      await myTurn(page);
      await press(page, "Analysis");
      assert.ok((await page.locator(".analysis p").textContent()).startsWith(sentence), sentence);
    }
    await shows(page, "Learned values from the shipped model");
  }));

test("a failed request leaves neither the last position's analysis nor a stuck hint", () =>
  visit(
    async (page) => {
      await start(page, "Othello", { mode: "people" });
      await press(page, "Analysis");
      await page.locator(".analysis tbody tr").first().waitFor();
      await page.route(/api\/(analysis|move)/, (route) => route.abort());
      await play(page, "f5");
      await shows(page, "The server does not answer.");
      assert.equal(await page.locator(".analysis tr, .opinion").count(), 0);
      await press(page, "Hint");
      await shows(page, "Black played f5.");
      await page.unrouteAll();
      await press(page, "Hint");
      await shows(page, "Hint: try");
    },
    { expected: /ERR_FAILED/ },
  ));
