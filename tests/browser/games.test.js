import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  PHONE,
  choose,
  clickToTheEnd,
  headline,
  moves,
  myTurn,
  play,
  plyground,
  press,
  shows,
  start,
  startSite,
} from "./site.js";

const { visit, close } = await startSite();
after(close);

const attributes = (page, selector, name) =>
  page.locator(selector).evaluateAll((elements, name) => elements.map((element) => element.getAttribute(name)), name);
const stored = (page, game) => page.evaluate((game) => JSON.parse(localStorage.getItem(`plyground.${game}`)), game);
const replay = (game, list, seed = 0) =>
  plyground("replay", "--game", game, "--moves", list.join(" "), "--seed", `${seed}`);

test("a whole game of Othello ends with the discs and the result that the rules give", () =>
  visit(async (page) => {
    await start(page, "Othello", { size: "4", player: "medium", model: "handcrafted" });
    assert.deepEqual(await attributes(page, ".legal", "data-cell"), ["b1", "a2", "d3", "c4"]);
    await clickToTheEnd(page);
    const end = replay("othello:size=4", await moves(page));
    assert.ok(end.over);
    assert.equal(await headline(page), ["You lose", "It's a draw", "You win!"][end.returns[0] + 1]);
    const cells = [...end.position.split(" ")[0].replaceAll("/", "")];
    assert.deepEqual(
      await attributes(page, ".cell", "data-owner"),
      cells.map((cell) => ({ X: "black", O: "white", "-": "" })[cell]),
    );
    assert.deepEqual(
      await page.locator(".score").allTextContents(),
      ["X", "O"].map((side) => `${cells.filter((cell) => cell === side).length}`),
    );
  }));

test("a pass is announced and made, and undo steps over it", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await play(page, "d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1");
    await shows(page, /Black (must pass|had no move)/);
    await shows(page, "Black had no move, and passed.");
    assert.equal(await headline(page), "White to move");
    assert.deepEqual(await attributes(page, ".last", "data-cell"), ["c1"]);
    await press(page, "Undo");
    await myTurn(page);
    assert.equal((await moves(page)).at(-1), "a1");
  }));

test("a whole game of Gomoku is lost to a line of five, which lights up", () =>
  visit(async (page) => {
    await start(page, "Gomoku", { size: "9", mode: "second", player: "medium", model: "handcrafted" });
    await clickToTheEnd(page);
    assert.equal(await headline(page), "You lose");
    assert.deepEqual(replay("gomoku:size=9", await moves(page)).returns, [1, -1]);
    assert.ok((await page.locator(".winning[data-owner=black]").count()) >= 5);
  }));

test("SameGame shows a group's points, lets tiles fall, and ends with the computer's score", () =>
  visit(async (page) => {
    await start(page, "SameGame", { size: "6", colours: "3" });
    await page.locator(".legal").last().hover();
    const size = await page.locator(".marked").count();
    assert.match(await page.locator(".tip").textContent(), new RegExp(`^${size} tiles: ${(size - 2) ** 2} point`));
    const { spec, seed } = await stored(page, "samegame");
    while (await myTurn(page)) {
      const drawn = await page.locator(".tile:not(.popped)").evaluateAll((tiles) => {
        const rows = Array.from({ length: 6 }, () => Array(6).fill("-"));
        for (const { style, classList } of tiles) {
          rows[style.getPropertyValue("--row")][style.getPropertyValue("--col")] = [
            "circle",
            "square",
            "triangle",
          ].indexOf(classList[1]);
        }
        return rows.map((row) => row.join("")).join("/");
      });
      assert.equal(drawn, replay(spec, await moves(page), seed).position);
      await page.locator(".legal").last().click();
    }
    assert.equal(await headline(page), `You scored ${replay(spec, await moves(page), seed).returns[0]}`);
    await shows(page, /scores \d+ on the same board/);
    const promised = /scores (\d+)/.exec(await page.locator(".status").textContent())[1];
    await press(page, "Watch its game");
    await shows(page, `The computer scored ${promised}`);
  }));

test("Matches marks a match and those above it, and a perfect line wins against the top level", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "2 5", player: "strongest" });
    await page.locator("[data-move=b3]").hover();
    assert.deepEqual(await attributes(page, ".marked", "data-move"), ["b3", "b2", "b1"]);
    await play(page, "b3");
    await myTurn(page);
    // From 2-2, take the other column if one match went, and all but one of it if two did.
    const [column, taken] = (await moves(page))[1];
    await play(page, `${column === "a" ? "b" : "a"}${3 - taken}`);
    assert.equal(await myTurn(page), false);
    assert.equal(await headline(page), "You win!");
  }));

test("Matches is lost from a lost layout, and the normal ending turns the last match into a win", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "1-2-3", player: "strongest" });
    await clickToTheEnd(page);
    assert.equal(await headline(page), "You lose");
    await press(page, "New Game");
    await choose(page, { heaps: "many" });
    await press(page, "Start");
    await shows(page, "Give up to 26 columns of up to 255 matches each");
    await choose(page, { heaps: "0" });
    await press(page, "Start");
    await shows(page, "There must be at least one match.");
    await choose(page, { heaps: "3", last: "wins" });
    await press(page, "Start");
    await shows(page, "Whoever takes the last match wins.");
    await play(page, "a3");
    await shows(page, "You win!");
    await shows(page, "You took the last match, which wins.");
  }));

test("the surprise layout loses a match only when the computer starts", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "surprise" });
    assert.match((await stored(page, "nim")).spec, /=1-3-4-2-5,/);
    await page.getByRole("link", { name: "Exit" }).click();
    await start(page, "Matches", { mode: "second" });
    assert.match((await stored(page, "nim")).spec, /=(0-3-4-2-5|1-3-3-2-5|1-3-4-2-4),/);
  }));

test("a reload keeps the game, and undo takes back a move and its answer", () =>
  visit(async (page) => {
    await start(page, "Othello");
    await play(page, "f5");
    await myTurn(page);
    const [list, board] = [await moves(page), await attributes(page, ".cell", "data-owner")];
    assert.equal(list.length, 2);
    await press(page, "Mute");
    await page.reload();
    await myTurn(page);
    assert.deepEqual([await moves(page), await attributes(page, ".cell", "data-owner")], [list, board]);
    assert.equal(await page.locator("#sound").getAttribute("aria-pressed"), "true");
    await press(page, "Undo");
    await myTurn(page);
    assert.deepEqual([await moves(page), await page.locator(".score").allTextContents()], [[], ["2", "2"]]);
  }));

test("a game stored in format 1 opens", () =>
  visit(async (page) => {
    await page.evaluate(() =>
      localStorage.setItem(
        "plyground.gomoku",
        `{"version":1,"choices":{},"spec":"gomoku:size=9",
      "seed":1,"seats":[{"player":"human","model":"learned"},{"player":"easy","model":"learned"}],
      "moves":["e5","d4"],"cursor":2,"paused":false,"seconds":125}`,
      ),
    );
    await page.reload();
    await page.getByRole("link", { name: "Resume Gomoku" }).click();
    await myTurn(page);
    assert.deepEqual(await attributes(page, "[data-owner=white]", "data-cell"), ["d4"]);
    assert.match(await page.locator(".timer").textContent(), /^2:/);
  }));

test("a move list is copied, pasted and stepped through, and a bad one is explained", () =>
  visit(
    async (page) => {
      await start(page, "Matches");
      await press(page, "Copy / paste");
      await page.getByLabel("Move list").last().fill("\ufeff# Othello seed=1\r\n1. F5 D6\r\n2. a1");
      await press(page, "Load");
      await shows(page, "move 3: `a1` is not a legal move");
      await page.getByLabel("Move list").last().fill("# othello seed=1\nf5d6c3");
      await press(page, "Load");
      await shows(page, "Paused");
      await press(page, "Step back");
      await shows(page, "Move 2 of 3");
      assert.deepEqual(await attributes(page, ".last", "data-cell"), ["d6"]);
      await press(page, "Copy / paste");
      assert.equal(await page.locator("textarea").inputValue(), "# othello:rows=8,cols=8 seed=1\nf5 d6 c3");
    },
    { expected: /status of 400/ },
  ));

test("the keyboard plays, and asks for a hint and the analysis", () =>
  visit(async (page) => {
    await start(page, "Othello", { mode: "people" });
    await myTurn(page);
    for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    await shows(page, "Black played f5.");
    await page.keyboard.press("h");
    assert.ok(["f4", "d6", "f6"].includes(await page.locator(".hint").getAttribute("data-cell")));
    await page.keyboard.press("a");
    await page.locator(".opinion").first().waitFor();
    assert.deepEqual(await attributes(page, ".cell:has(.opinion)", "data-cell"), ["f4", "d6", "f6"]);
    assert.equal(await page.locator(".analysis tbody tr").count(), 3);
  }));

test("two programs play each other, and Level changes who sits where", () =>
  visit(async (page) => {
    await start(page, "Matches", { layout: "own", heaps: "2-2" });
    await press(page, "Level");
    await choose(page, { mode: "watch", player: "random", player2: "strongest" });
    await press(page, "Apply");
    await shows(page, "Second wins");
  }));

test("a move makes a sound unless muted, and the timer runs", () =>
  visit(async (page) => {
    await page.evaluate(() => {
      const { start } = OscillatorNode.prototype;
      window.notes = 0;
      OscillatorNode.prototype.start = function (time) {
        window.notes++;
        start.call(this, time);
      };
    });
    await start(page, "Othello", { mode: "people" });
    await play(page, "f5");
    await shows(page, "Black played f5.");
    const notes = await page.evaluate(() => window.notes);
    assert.ok(notes > 0);
    await press(page, "Mute");
    await play(page, "d6");
    await shows(page, "White played d6.");
    assert.equal(await page.evaluate(() => window.notes), notes);
    await page.locator(".timer", { hasNotText: "0:00" }).waitFor();
  }));

test("on a phone every game fits the width, and SameGame takes two taps", () =>
  visit(
    async (page) => {
      for (const title of ["Othello", "Gomoku", "Matches", "SameGame"]) {
        await start(page, title);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width, title);
        if (title !== "SameGame") await page.getByRole("link", { name: "Exit" }).tap();
      }
      await page.locator(".legal").first().tap();
      await page.locator(".tip").waitFor();
      assert.deepEqual(await moves(page), []);
      await page.locator(".legal").first().tap();
      await page.locator(".moves button").waitFor();
    },
    { device: PHONE },
  ));
