// A report is opened from disk, with no server.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-core";
import { findProgram, launchChromium, plyground } from "./site.js";

const out = mkdtempSync(path.join(tmpdir(), "plyground-"));
after(() => rmSync(out, { recursive: true }));
const players = ["--player", "random", "--player", "greedy"];
const [sample] = plyground("eval", "--game", "othello:size=4", ...players, "--games", "2", "--out", out).samples;

async function stepThrough(browser) {
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path.join(out, "report.html")).href);
    const game = page.locator(".game").first();
    const step = (sign) => game.locator(".step:visible").getByText(sign).click();
    const caption = () => game.locator(".step:visible span").textContent();
    // Screenshots will not do: a repainted edge is smoothed a little differently.
    const picture = () =>
      game.locator("svg [style]").evaluateAll((all) => all.map((piece) => getComputedStyle(piece).opacity).join());
    const end = await picture();
    await step("«");
    assert.equal(await caption(), "start");
    let before = await picture();
    for (const [ply, move] of sample.moves.entries()) {
      await step("›");
      assert.match(await caption(), new RegExp(`^${ply + 1} of ${sample.moves.length}: ${move}`));
      const now = await picture();
      assert.ok(move === "pass" || now !== before, `${move} changes the board`);
      before = now;
    }
    assert.ok(before === end, "the steps lead to the board that the report opened with");

    if (browser.browserType() === firefox) return;
    const [from, to] = await Promise.all([5, 2].map((ply) => game.locator("input").nth(ply).boundingBox()));
    await page.mouse.move(from.x + from.width / 2, from.y + from.height / 2);
    await page.mouse.down();
    await page.mouse.move(to.x + to.width / 2, to.y - 30, { steps: 4 });
    await page.mouse.up();
    await page.mouse.move(from.x, from.y);
    assert.match(await caption(), /^2 of/, "the slider stays where it is dragged");
  } finally {
    await browser.close();
  }
}

test("a report's game is stepped through in Chromium", async () => stepThrough(await launchChromium()));

// This channel drives an ordinary Firefox, through WebDriver BiDi. package.json pins Playwright,
// because 1.66 sends a command (emulation.setMediaFeaturesOverride) that Firefox 153 ESR lacks.
const executablePath = findProgram("firefox-esr", "firefox");
test("a report's game is stepped through in Firefox", { skip: !executablePath && "no Firefox on PATH" }, async () =>
  stepThrough(await firefox.launch({ channel: "moz-firefox", executablePath })),
);
