// A real server and a real Chromium, for the tests of one file.
//
// PLYGROUND names the binary and CHROMIUM the browser. With PAGE_FROM_DISK=1 the page's files come
// from crates/lab/src/web/page, so that a change to them needs no rebuild.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = path.join(fileURLToPath(import.meta.url), "../../..");
export const BINARY = process.env.PLYGROUND ?? path.join(ROOT, "target/debug/plyground");
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const DESKTOP = { viewport: { width: 1280, height: 760 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

export const plyground = (...args) => JSON.parse(execFileSync(BINARY, [...args, "--json"], { stdio: "pipe" }));

/** The first of these programs that is on PATH. */
export const findProgram = (...names) =>
  process.env.PATH.split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find(existsSync);

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
  assert.ok(executablePath, "no Chromium on PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: OFFLINE });
}

export async function startSite() {
  const runs = mkdtempSync(path.join(tmpdir(), "plyground-"));
  const server = spawn(BINARY, ["serve", "--port", "0", "--searches", "8", "--runs", runs], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const browser = await launchChromium();

  /** Runs `steps` on a fresh page, which must log no error besides those that match `expected`. */
  async function visit(steps, { device = DESKTOP, expected } = {}) {
    const context = await browser.newContext(device);
    context.setDefaultTimeout(20_000);
    const errors = [];
    context.on(
      "console",
      (message) => message.type() === "error" && !expected?.test(message.text()) && errors.push(message.text()),
    );
    context.on("weberror", (error) => errors.push(error.error().stack));
    context.on("request", (request) => request.url().startsWith(url) || errors.push(`a request to ${request.url()}`));
    if (process.env.PAGE_FROM_DISK) {
      await context.route(
        ({ pathname }) => !/^\/(api\/|report$)/.test(pathname),
        (route) => {
          const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
          return route.fulfill({ path: path.join(ROOT, "crates/lab/src/web/page", name) });
        },
      );
    }
    try {
      const page = await context.newPage();
      await page.goto(url);
      await steps(page);
    } finally {
      await context.close();
      errors.forEach((error) => console.error(error));
    }
    assert.deepEqual(errors, []);
  }

  async function close() {
    await browser.close();
    server.kill();
    rmSync(runs, { recursive: true });
  }
  return { runs, visit, close };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function choose(page, choices) {
  for (const [name, value] of Object.entries(choices)) {
    const control = page.locator(`dialog [name=${name}]`);
    await ((await control.evaluate((element) => element.tagName)) === "SELECT"
      ? control.selectOption(value)
      : control.fill(value));
  }
}

/** Starts a game from the start screen. */
export async function start(page, title, choices = {}) {
  await press(page, `Play ${title}`);
  await choose(page, choices);
  await press(page, "Start");
  await page.locator(".stage .board").waitFor();
}

/** Waits until a person must move or the game is over, and says whether it goes on. */
export async function myTurn(page) {
  return (await page.locator("[data-state=yours], [data-state=over]").getAttribute("data-state")) === "yours";
}

export async function play(page, ...moves) {
  for (const move of moves) {
    assert.ok(await myTurn(page), `the game ended before ${move}`);
    await page.locator(`.stage :is([data-cell=${move}], [data-move=${move}])`).click();
  }
}

export async function clickToTheEnd(page) {
  while (await myTurn(page)) await page.locator(".legal").first().click();
}

export async function paste(page, text) {
  await press(page, "Copy / paste");
  await page.locator("textarea").fill(text);
  await press(page, "Load");
}

export async function setLevel(page, choices) {
  await press(page, "Level");
  await choose(page, choices);
  await press(page, "Apply");
  await page.locator("dialog").waitFor({ state: "detached" });
  await settled(page);
}

export const settled = (page) => page.locator("[data-state]:not([data-state=loading])").waitFor();
export const seats = (page) =>
  page.locator(".who").evaluateAll((cards) => cards.map((card) => card.innerText.replace("\n", ": ")));
export const moves = (page) => page.locator(".moves button").allTextContents();
export const headline = (page) => page.locator(".status h1").textContent();
export const shows = (page, text) => page.getByText(text).first().waitFor();
