import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { BINARY, myTurn, play, plyground, press, shows, start, startSite } from "./site.js";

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
    const height = (selector) => page.locator(selector).evaluate((element) => element.getBBox().y);
    assert.ok(
      (await height(".chart .even")) < (await height(".chart:has(.even) circle")),
      "0.2 is drawn below the even line",
    );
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
    await shows(page, /Both prefer|; the hand-written evaluation/);
    const priors = await page.locator("td.prior").allTextContents();
    assert.ok(
      Math.abs(priors.reduce((sum, prior) => sum + parseFloat(prior), 0) - 100) <= priors.length / 2,
      `${priors}`,
    );
  }));

test("a run is training exactly while its process lives, and the command shown resumes it", (t) =>
  visit(async (page) => {
    const out = path.join(runs, "Al's $run");
    const trainer = spawn(BINARY, ["train", "nim", "--set", "budget.time=1h", "--threads", "1", "--out", out], {
      stdio: "ignore",
    });
    t.after(() => trainer.kill("SIGKILL"));
    const entry = page.getByRole("link", { name: "Al's $run" });
    await page.getByRole("link", { name: "Runs" }).click();
    await entry.click();
    await shows(page, /games in \d+ CPU seconds/);
    // A live run that has a report, and has measured nothing for years.
    trainer.kill("SIGSTOP");
    plyground("report", out);
    utimesSync(path.join(out, "metrics.jsonl"), 1e9, 1e9);
    await page.reload();
    await page.getByRole("link", { name: "Open the report" }).waitFor();
    assert.equal(await entry.locator(".state").textContent(), "training");

    trainer.kill("SIGINT");
    trainer.kill("SIGCONT");
    await once(trainer, "exit");
    await page.reload();
    assert.equal(await entry.locator(".state").textContent(), "stopped");
    const command = await page.locator(".run code").textContent();
    const env = { ...process.env, PATH: path.dirname(BINARY) };
    execFileSync("/bin/sh", ["-c", `${command} --set budget.games=1 --no-eval`], { env, stdio: "pipe" });
    await page.reload();
    assert.equal(await entry.locator(".state").textContent(), "finished");
    assert.equal(await page.locator(".run code").count(), 0);
  }));

test("when a run is deleted in the middle of a game, the hand-written player goes on", () =>
  visit(
    async (page) => {
      const out = path.join(runs, "brief");
      plyground("train", "othello", "--set", "budget.games=1", "--threads", "1", "--no-eval", "--out", out);
      await start(page, "Othello", { model: "runs/brief" });
      await myTurn(page);
      rmSync(out, { recursive: true });
      await play(page, "f5");
      await shows(page, "The computer played");
      await shows(page, "the hand-written player stands in: the runs folder has no run called `brief`");
      await press(page, "Analysis");
      await shows(page, "There are no values from runs/brief");
    },
    { expected: /400/ },
  ));

test("an unknown run in the address is called unknown, and no other is shown", () =>
  visit(async (page) => {
    mkdirSync(path.join(runs, "known"));
    appendFileSync(path.join(runs, "known/metrics.jsonl"), "");
    await page.goto(`${page.url()}#runs?run=unknown`);
    await shows(page, "no run called “unknown”");
    assert.equal(await page.locator(".run-list [aria-current]").count(), 0);
  }));
