// The platform's time, and times in the viewer's zone.

let skewMs = 0;

/** Deadlines are by the platform's clock, which a phone's may differ from by minutes. */
export function setClock(freshReading) {
  skewMs = Date.parse(freshReading) - Date.now();
}

export function msUntil(timestamp) {
  return Date.parse(timestamp) - Date.now() - skewMs;
}

export function msOf(duration) {
  return parseFloat(duration) * 1000;
}

export function clockFace(ms) {
  const seconds = Math.ceil(Math.max(ms, 0) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (count) => String(count).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function dayAndTime(timestamp) {
  const day = { weekday: "short", day: "numeric", month: "short" };
  const time = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  return new Date(timestamp).toLocaleString(undefined, { ...day, ...time });
}

export function timeOfDay(timestamp) {
  return new Date(timestamp).toLocaleTimeString();
}

/** What is left now of each span in a TournamentClock. Those that it lacks are undefined. */
export function readClock({ clock, state }) {
  const passedMs = Math.max(0, -msUntil(clock.readTime));
  const left = (duration, isPassing) => duration && Math.max(0, msOf(duration) - (isPassing ? passedMs : 0));
  return {
    levelMs: left(clock.timeLeft, clock.running),
    toBreakMs: left(clock.timeToBreak, clock.running),
    breakMs: left(clock.breakLeft, state === "TOURNAMENT_STATE_ON_BREAK"),
  };
}

export function every(ms, signal, task) {
  if (signal.aborted) return;
  const timer = setInterval(task, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
