// What the page says is in a player's words, and fits a small screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, myTurn, paste, press, shows, start, startSite } from "./site.js";

const { visit, close } = await startSite();
after(close);

test("the Solver's limit and a bad seed are explained without flags or parser terms", () =>
  visit(
    async (page) => {
      await start(page, "Gomoku", { mode: "second", player: "perfect" });
      await shows(page, "The Solver cannot search this position to the end in time.");
      for (const seed of ["99999999999999999999999", "9007199254740993", "-1"]) {
        await paste(page, `# samegame seed=${seed}`);
        await shows(page, "The seed in the first line must be a whole number");
        await press(page, "Cancel");
      }
    },
    { expected: /status of 400/ },
  ));

test("Gomoku's Help gives the length of line that wins this game", () =>
  visit(async (page) => {
    await start(page, "Gomoku", { size: "own", rows: "6", cols: "6", connect: "4", mode: "people" });
    await press(page, "Help");
    await shows(page, "an unbroken line of 4 or more");
    await press(page, "Close");
    await paste(page, "# gomoku:size=7,rule=exact");
    await page.locator("[data-cell=g7]").waitFor();
    await press(page, "Help");
    await shows(page, "an unbroken line of exactly 5,");
  }));

test("SameGame's tip tells the last group's points from the bonus", () =>
  visit(async (page) => {
    await start(page, "SameGame", { size: "6", colours: "1", scoring: "standard" });
    await page.locator(".legal").last().hover();
    assert.equal(await page.locator(".tip").innerText(), "36 tiles: 1156 points\nthen +1000 for the empty board");
  }));

test("SameGame's analysis covers no tile, and gives a group's values in its tip", () =>
  visit(async (page) => {
    await start(page, "SameGame");
    await press(page, "Analysis");
    await page.locator(".tile.best-learned").first().waitFor();
    assert.equal(await page.locator(".cell .opinion").count(), 0);
    const row = page.locator(".analysis tbody tr").first();
    await page.locator(`[data-cell=${await row.locator("th").textContent()}]`).hover();
    assert.deepEqual(
      await page.locator(".tip .opinion span").allTextContents(),
      await row.locator("td").allTextContents(),
    );
  }));

test("on a phone the overlay's figures can be read, or give way to rings", () =>
  visit(
    async (page) => {
      const sizes = () =>
        page.locator(".opinion span:visible").evaluateAll((all) => all.map((span) => getComputedStyle(span).fontSize));
      await start(page, "Othello");
      await press(page, "Analysis");
      await page.locator(".opinion").first().waitFor();
      assert.ok((await sizes()).length === 8 && (await sizes()).every((size) => parseFloat(size) >= 11));
      await paste(page, "# gomoku\nh8 i9 h9 h10");
      await page.locator("[data-cell=o15]").waitFor();
      await press(page, "Analysis");
      const ring = page.locator(".gomoku .opinion:has(.learned.best)").first();
      await ring.waitFor();
      assert.deepEqual(await sizes(), []);
      assert.ok(await ring.evaluate((element) => element.clientTop >= 3));
    },
    { device: { ...PHONE, viewport: { width: 320, height: 568 } } },
  ));

for (const [width, height] of [
  [320, 568],
  [740, 360],
]) {
  test(`at ${width}×${height} each board is whole on the screen, and Help opens at its title`, () =>
    visit(
      async (page) => {
        const inView = async (selector) => {
          const box = await page.locator(selector).boundingBox();
          assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, selector);
        };
        for (const title of ["Othello", "Gomoku", "Matches", "SameGame"]) {
          await start(page, title);
          await myTurn(page);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, title);
          await inView(".stage .board");
          await press(page, "Help");
          await inView("dialog h2");
          await press(page, "Close");
          await page.getByRole("link", { name: "Exit" }).tap();
        }
      },
      { device: { ...PHONE, viewport: { width, height } } },
    ));
}
