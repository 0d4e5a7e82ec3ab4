// Sounds, made of a few oscillators each.

import { write, read } from "./store.js";

/** Each sound's waveform, the seconds from note to note, and its notes in hertz.
 * @satisfies {Record<string, [OscillatorType, number, number[]]>} */
const SOUNDS = {
  move: ["triangle", 0.03, [520, 330]],
  pass: ["sine", 0.11, [440, 349]],
  win: ["triangle", 0.12, [523, 659, 784, 1047]],
  loss: ["sine", 0.2, [392, 330, 262]],
  draw: ["sine", 0.16, [440, 440]],
};
const VOLUME = 0.12;

/** @type {AudioContext | undefined} */
let audio;

export const isMuted = () => read("muted") === true;

export const toggleMute = () => write("muted", !isMuted());

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  // Browsers allow no sound before the first click or key.
  if (isMuted() || navigator.userActivation?.hasBeenActive === false) return;
  const context = (audio ??= new AudioContext());
  const [type, step, notes] = SOUNDS[name];
  notes.forEach((frequency, index) => {
    const start = context.currentTime + index * step;
    const end = start + 3 * step;
    const [oscillator, volume] = [new OscillatorNode(context, { type, frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, end);
    oscillator.connect(volume).connect(context.destination);
    oscillator.start(start);
    oscillator.stop(end);
  });
}
