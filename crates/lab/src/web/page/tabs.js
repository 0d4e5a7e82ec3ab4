// Finding out that the tab which made the computer's moves has gone.
//
// A tab that crashes says nothing, and a hidden tab's timers are slowed, so the tabs that follow ask.

const ASK_MS = 700;
/** A busy tab may miss one question. */
const MOST_UNANSWERED = 2;

/** Calls `takeOver` if this tab follows another, and no tab answers that it plays this kind of game.
 * @param {Game} game @param {() => boolean} follows @param {() => void} takeOver @param {AbortSignal} closed */
export function watchPlayingTab(game, follows, takeOver, closed) {
  const channel = new BroadcastChannel(`plyground.${game.id}`);
  let unanswered = 0;
  channel.onmessage = ({ data }) => {
    if (data === "playing") unanswered = 0;
    else if (!follows()) channel.postMessage("playing");
  };
  const asking = setInterval(() => {
    if (follows() && unanswered++ < MOST_UNANSWERED) return channel.postMessage("who plays?");
    unanswered = 0;
    if (follows()) takeOver();
  }, ASK_MS);
  closed.addEventListener("abort", () => {
    clearInterval(asking);
    channel.close();
  });
}
