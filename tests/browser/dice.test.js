import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, headline, moves, myTurn, plyground, press, start, startSite } from "./site.js";

const { visit, close } = await startSite();
after(close);

const stored = (page, key) => page.evaluate((key) => JSON.parse(localStorage.getItem(`plyground.${key}`)), key);
const moveCount = (page, count) =>
  page
    .locator(".moves button")
    .nth(count - 1)
    .waitFor();

test("a whole game of Pig is stored with its rolls, and ends as the rules say", () =>
  visit(async (page) => {
    await start(page, "Pig", { target: "8", player: "strongest" });
    for (let count = 1; await myTurn(page); count = (await moves(page)).length + 1) {
      await page.locator(".stage .legal").first().click();
      await moveCount(page, count);
    }
    const played = await moves(page);
    assert.ok(played.every((move) => /^(roll r[1-6]|hold)$/.test(move)));
    const end = plyground("replay", "--game", "pig:target=8", "--moves", played.join(" "));
    assert.ok(end.over);
    assert.equal(await headline(page), end.returns[0] > 0 ? "You win!" : "You lose");
    assert.deepEqual(await page.locator(".score").allTextContents(), end.position.split("-", 2));
    assert.equal(await stored(page, "pig.earlier"), null);
  }));

test("2048 follows the arrow keys, a swipe, a hint and undo", () =>
  visit(
    async (page) => {
      await start(page, "2048");
      const legal = () => page.locator(".stage .legal").first().getAttribute("aria-label");
      await myTurn(page);
      await page.keyboard.press(`Arrow${(await legal()).replace(/^./, (first) => first.toUpperCase())}`);
      await moveCount(page, 1);
      await myTurn(page);

      const [direction, { x, y }] = [await legal(), await page.locator(".stage .numbers").boundingBox()];
      const [across, down] = { left: [-60, 0], right: [60, 0], up: [0, -60], down: [0, 60] }[direction];
      await page.mouse.move(x + 100, y + 100);
      await page.mouse.down();
      await page.mouse.move(x + 100 + across, y + 100 + down);
      await page.mouse.up();
      await moveCount(page, 2);
      await myTurn(page);
      const played = await moves(page);
      assert.ok(played[1].startsWith(direction));
      const { seed } = await stored(page, "2048");
      const { position } = plyground("replay", "--game", "2048", "--seed", `${seed}`, "--moves", played.join(" "));
      const shown = await page.locator(".stage .number").allTextContents();
      assert.deepEqual(shown.map(Number), position.split(/[-/]/).map(Number));

      await press(page, "Hint");
      await page.locator(".choices .hint").waitFor();
      await press(page, "Undo");
      await myTurn(page);
      assert.deepEqual(await moves(page), played.slice(0, 1));
    },
    { device: PHONE },
  ));
