// The shipped models get stronger from release to release, so nothing here depends on their moves.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { choose, moves, myTurn, press, shows, start, startSite } from "./site.js";

const { visit, close } = await startSite();
after(close);

/** Opens the analysis, and checks that every move has both values and that the priors make a whole. */
async function analyse(page) {
  await press(page, "Analysis");
  await shows(page, /Both prefer|; the hand-written evaluation/);
  const column = (name) => page.locator(`td.${name}`).allTextContents();
  const priors = await column("prior");
  const total = priors.reduce((sum, prior) => sum + parseFloat(prior), 0);
  assert.ok(Math.abs(total - 100) <= priors.length / 2, `${priors}`);
  for (const value of [...(await column("learned")), ...(await column("written"))]) assert.match(value, /^[+−-]?\d+$/);
  assert.ok((await page.locator(".opinion .learned.best, .tile.best-learned").count()) > 0);
}

for (const [title, player] of Object.entries({ Othello: "strong", Gomoku: "medium", Matches: "alphabeta" })) {
  test(`the shipped model plays and analyses ${title}`, () =>
    visit(async (page) => {
      await start(page, title, { mode: "second", player });
      await myTurn(page);
      assert.equal((await moves(page)).length, 1);
      assert.equal(await page.locator(".seat small").first().textContent(), "learned model");
      await analyse(page);
    }));
}

test("the shipped model analyses SameGame, and plays the same board afterwards", () =>
  visit(async (page) => {
    await start(page, "SameGame");
    await analyse(page);
    await press(page, "New Game");
    await choose(page, { size: "6" });
    await press(page, "Start");
    await page.locator(".cell[data-cell=g1]").waitFor({ state: "detached" });
    while (await myTurn(page)) await page.locator(".legal").last().click();
    await shows(page, /The learned model scores \d+ on the same board/);
  }));
