// No action loses moves.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  clickToTheEnd,
  headline,
  moves,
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

const { visit, close } = await startSite();
after(close);

/** A shortest game of Othello. */
const WHOLE = "e6 f4 e3 f6 g5 d6 e7 f5 c5".split(" ");

async function listed(page) {
  await settled(page);
  return moves(page);
}

/** Opens the latest of the earlier games, after a reload, so that it must have been stored. */
async function bringBack(page) {
  await page.reload();
  await page.getByRole("button", { name: /^Earlier games/ }).click();
  await page.locator(".earlier button").first().click();
}

async function secondTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

test("an idle tab never overwrites the moves made in another, and follows them", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    const tab = await secondTab(page);
    await play(tab, "f5", "d6", "c3");
    await tab.close();
    await shows(page, "Black played c3.");
    await page.waitForTimeout(1100);
    await page.reload();
    assert.deepEqual(await listed(page), ["f5", "d6", "c3"]);
  }));

test("a tab that has missed another's moves keeps them when it saves its own", () =>
  visit(async (page) => {
    await page.evaluate(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
    await start(page, "Othello", { mode: "people" });
    const tab = await secondTab(page);
    await play(tab, "f5", "d6", "c3");
    await tab.close();
    await page.locator(".timer", { hasNotText: await page.locator(".timer").textContent() }).waitFor();
    await play(page, "d3");
    await bringBack(page);
    assert.deepEqual(await listed(page), ["f5", "d6", "c3"]);
  }));

test("of two tabs, only the one that moved asks the computer, and the other follows to a new board", () =>
  visit(async (page) => {
    await start(page, "Othello", { model: "handcrafted" });
    const tab = await secondTab(page);
    let asked = 0;
    page.on("request", (request) => (asked += request.url().endsWith("/api/move")));
    await play(tab, "f5");
    await shows(page, "The computer played");
    assert.equal(asked, 0);
    await paste(tab, "# othello:size=4");
    await page.locator("[data-cell=e1]").waitFor({ state: "detached" });
    assert.equal(await page.locator(".cell").count(), 16);
  }));

test("a tab says that another has replaced its game, and offers it back", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5", "d6");
    const tab = await secondTab(page);
    await press(tab, "New Game");
    await press(tab, "Start");
    await shows(page, "Another tab has replaced this game. The game as it was, with 2 moves, is kept.");
    await press(page, "Bring back");
    assert.deepEqual(await listed(page), ["f5", "d6"]);
  }));

test("when the tab that was playing closes, the other makes the computer's move", () =>
  visit(async (page) => {
    await start(page, "Othello", { model: "handcrafted" });
    const tab = await secondTab(page);
    await tab.route("**/api/move", () => {});
    await play(tab, "f5");
    await shows(page, "Playing in another tab");
    await page.waitForTimeout(3000);
    assert.equal(await headline(page), "Playing in another tab");
    await tab.close();
    await shows(page, "The computer played");
  }));

test("Undo at an earlier position keeps the later moves, and playing on from there can be taken back", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await paste(page, WHOLE.join(" "));
    await page.locator(".moves button").nth(1).click();
    await shows(page, "Move 2 of 9");
    await press(page, "Undo");
    await shows(page, "Move 1 of 9");
    assert.deepEqual(await moves(page), WHOLE);
    await play(page, "d6");
    assert.deepEqual(await listed(page), ["e6", "d6"]);
    await press(page, "Bring back");
    assert.deepEqual(await listed(page), WHOLE);
    await press(page, "Play on");
    assert.deepEqual(await listed(page), ["e6"]);
    await bringBack(page);
    assert.deepEqual(await listed(page), WHOLE);
  }));

test("Undo and New Game keep one earlier game each, until the player agrees to delete them", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5", "d6", "c3");
    for (const left of [2, 1]) {
      await myTurn(page);
      await press(page, "Undo");
      assert.equal((await listed(page)).length, left);
    }
    await play(page, "f6");
    await press(page, "New Game");
    await press(page, "Start");
    await press(page, "Earlier games (2)");
    assert.deepEqual(await page.locator(".earlier strong").allTextContents(), ["2 moves: f5 f6", "3 moves: f5 d6 c3"]);
    await press(page, "Delete all…");
    await press(page, "Cancel");
    await press(page, "Earlier games (2)");
    await press(page, "Delete all…");
    await press(page, "Delete");
    await page.getByRole("button", { name: /^Earlier games/ }).waitFor({ state: "hidden" });
  }));

test("a text with no moves is refused", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5");
    for (const text of ["", " \n# a remark\n"]) {
      await paste(page, text);
      await shows(page, "There are no moves to load.");
      await press(page, "Cancel");
    }
    await page.reload();
    assert.deepEqual(await listed(page), ["f5"]);
  }));

test("an Othello game pasted on the Gomoku screen leaves the stored games of both", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5", "d6");
    await page.getByRole("link", { name: "Exit" }).click();
    await start(page, "Gomoku", { mode: "people" });
    await play(page, "h8");
    await paste(page, "# othello\nd3");
    await shows(page, "The game as it was, with 2 moves, is kept.");
    assert.deepEqual(await listed(page), ["d3"]);
    await bringBack(page);
    assert.deepEqual(await listed(page), ["f5", "d6"]);
    await page.goto(page.url().replace("othello", "gomoku"));
    await shows(page, "Black played h8.");
  }));

test("watching the computer's SameGame keeps one's own, even where the moves are the same", () =>
  visit(async (page) => {
    await start(page, "SameGame", { size: "6", colours: "1" });
    await clickToTheEnd(page);
    await press(page, "Watch its game");
    await shows(page, "The computer scored 1156");
    await bringBack(page);
    await settled(page);
    assert.equal(await headline(page), "You scored 1156");
  }));

test("a double click in SameGame takes one group", () =>
  visit(async (page) => {
    await start(page, "SameGame");
    // On this board a group is at the bottom left both before and after the first click.
    await paste(page, "# samegame:colours=2 seed=1");
    await page.locator("dialog").waitFor({ state: "detached" });
    const corner = page.locator(".legal[data-cell=a15]");
    await corner.hover();
    for (const clickCount of [1, 2]) {
      await corner.waitFor();
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      assert.equal((await listed(page)).length, 1);
    }
  }));

test("a browser that stores nothing says so", () =>
  visit(async (page) => {
    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5");
    await shows(page, "a reload would lose moves");
    assert.deepEqual(await listed(page), ["f5"]);
  }));

test("a finished game that the first release stored opens whole, and Level does not change its winner", () =>
  visit(async (page) => {
    await page.evaluate(() =>
      localStorage.setItem(
        "plyground.othello",
        `{"version":1,"choices":{"size":"8","rows":"8","cols":"8","mode":"first","player":"easy","model":"learned",
          "player2":"easy","model2":"learned"},"spec":"othello:rows=8,cols=8","seed":7,
          "seats":[{"player":"human","model":"learned"},{"player":"easy","model":"learned"}],
          "moves":["e6","f4","e3","f6","g5","d6","e7","f5","c5"],"cursor":9,"paused":false,"seconds":61,
          "plan":["e6","f4","e3","f6","g5","d6","e7"]}`,
      ),
    );
    await page.goto(`${page.url()}#othello`);
    assert.deepEqual(await listed(page), WHOLE);
    await setLevel(page, { mode: "second" });
    await page.reload();
    await shows(page, "You win!");
    assert.deepEqual(await seats(page), ["You: black", "Easy: learned model"]);
    assert.equal(await page.locator(".timer").textContent(), "1:01");
  }));
