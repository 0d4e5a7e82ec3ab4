import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { myTurn, play, plyground, press, shows, startSite } from "./site.js";

const { runs, visit, close } = await startSite();
after(close);

test("a training run's curve grows, and its name stays text", () =>
  visit(async (page) => {
    await page.getByRole("link", { name: "Runs" }).click();
    await shows(page, "No runs yet");
    const name = "<b>a & b #1?<i>";
    mkdirSync(path.join(runs, name));
    const line = (seconds) => {
      const scores = [{ name: "<u>rival</u>", kind: "score", value: seconds / 10, ci: [0, 1] }];
      const metrics = {
        version: 1,
        games: seconds,
        positions: 9,
        seconds,
        cpu_seconds: seconds,
        value_loss: 1,
        scores,
      };
      appendFileSync(path.join(runs, name, "metrics.jsonl"), `${JSON.stringify(metrics)}\n`);
    };
    line(1);
    await page.getByRole("link", { name }).click();
    await shows(page, "<u>rival</u>");
    line(2);
    await shows(page, "2 games in 2 CPU seconds");
    assert.equal(
      await page
        .locator(".chart g polyline")
        .first()
        .evaluate((curve) => curve.points.length),
      2,
    );
    assert.equal(await page.locator(".run h2").textContent(), name);
    assert.equal(await page.locator(".live").count(), 1);
    assert.equal(await page.locator("main :is(b, i, u)").count(), 0);
  }));

test("a finished run opens its report, and can be played and analysed", () =>
  visit(async (page) => {
    const out = path.join(runs, "small, quick");
    plyground("train", "othello", "--set", "budget.games=200", "--threads", "1", "--no-eval", "--out", out);
    plyground("report", out);
    await page.getByRole("link", { name: "Runs" }).click();
    await page.getByRole("link", { name: "small, quick" }).click();
    const [report] = await Promise.all([
      page.waitForEvent("popup"),
      page.getByRole("link", { name: "Open the report" }).click(),
    ]);
    assert.equal(await report.locator("h1").textContent(), "small, quick");
    await report.close();
    await press(page, "Play this model");
    await press(page, "Start");
    await play(page, "f5");
    await myTurn(page);
    await shows(page, "runs/small, quick");
    await press(page, "Analysis");
    await shows(page, /Both prefer|They disagree/);
    const priors = await page.locator("td.prior").allTextContents();
    assert.ok(
      Math.abs(priors.reduce((sum, prior) => sum + parseFloat(prior), 0) - 100) <= priors.length / 2,
      `${priors}`,
    );
  }));
