// A bell, made on the spot.

import { prefers } from "../lib/session.js";

// Each tune's notes, in hertz.
const TUNES = { turn: [659, 880], soon: [523], other: [523, 659, 784, 1047] };
const BEAT_S = 0.14;
const RING_S = 0.7;
const LATE_MS = 1000;
let context = null;
let resting;

export const wantsSound = () => prefers("sound", false);
export const isSoundUnlocked = () => Boolean(context);

// A page may make no sound until it has been touched, and Safari wants the audio begun in that touch.
for (const name of ["click", "keydown"]) {
  addEventListener(name, () => wantsSound() && !context && wake(), true);
}

export async function chime(kind) {
  const askedMs = Date.now();
  await wake();
  // A browser that was waiting for a touch would ring for what is long over.
  if (Date.now() - askedMs > LATE_MS || context.state !== "running") return;
  (TUNES[kind] ?? TUNES.other).forEach((frequency, beat) => {
    const at = context.currentTime + beat * BEAT_S;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0, at);
    volume.gain.linearRampToValueAtTime(0.3, at + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, at + RING_S);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + RING_S);
  });
}

/** Audio that is left running drains a battery, so it soon rests again. */
async function wake() {
  context ??= new AudioContext();
  clearTimeout(resting);
  await context.resume().catch(() => {});
  clearTimeout(resting);
  resting = setTimeout(() => context.suspend(), 3000);
}
