// How promptly `plyground serve` answers a request that needs no search: idle, and while 20 games
// ask for one search after another. Run: node benches/serve.js [BINARY]

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [GAMES, SAMPLES, THOUGHT_MS, RETRY_MS] = [20, 300, 1000, 400];
const [ANSWERED, BUSY, LATE] = [200, 429, 422];

async function measure(label, games, flags) {
  const binary = process.argv[2] ?? "target/release/plyground";
  const server = spawn(binary, ["serve", "--port", "0", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const post = async (route, body) => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${url}api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok && ![BUSY, LATE].includes(response.status)) throw new Error(await response.text());
    return { ok: response.ok, status: response.status, ...(await response.json()) };
  };
  const searches = { [ANSWERED]: 0, [BUSY]: 0, [LATE]: 0 };
  let running = true;
  const playing = Array.from({ length: games }, async (_, seed) => {
    for (const moves = []; running;) {
      const reply = await post("move", {
        game: "othello",
        seed,
        moves: moves.join(" "),
        player: "alphabeta",
        time_ms: THOUGHT_MS,
      });
      searches[reply.status]++;
      if (reply.ok) moves.push(reply.move);
      else await sleep(RETRY_MS);
    }
  });
  await sleep(300);
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const began = performance.now();
    if (!(await post("position", { game: "othello", moves: "f5 d6 c3" })).ok) throw new Error("a position was refused");
    times.push(performance.now() - began);
    await sleep(5);
  }
  running = false;
  await Promise.all(playing);
  server.kill();
  times.sort((a, b) => a - b);
  console.log(
    `${label}: median ${times[SAMPLES / 2].toFixed(1)} ms, 99th percentile ${times[SAMPLES * 0.99].toFixed(1)} ms`,
  );
  if (games)
    console.log(
      `  searches: ${searches[ANSWERED]} answered, ${searches[BUSY]} told to wait, ${searches[LATE]} too late`,
    );
}

await measure("idle", 0, []);
await measure(`${GAMES} games, default limit`, GAMES, []);
await measure(`${GAMES} games, --searches ${GAMES}`, GAMES, ["--searches", `${GAMES}`]);
