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

/** A night's date, such as "2027-03-07", which is the same in every zone. */
export function dateWords(date, { withYear = true } = {}) {
  const parts = { day: "numeric", month: "short", year: withYear ? "numeric" : undefined };
  return date && new Date(`${date}T00:00Z`).toLocaleDateString(undefined, { ...parts, timeZone: "UTC" });
}

/** By the clocks of an event's own zone, as its schedule is. */
export function timeIn(zone, timestamp) {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" };
  const style = { ...day, hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  try {
    return new Date(timestamp).toLocaleString(undefined, { ...style, timeZone: zone });
  } catch {
    // The browser may know fewer zones than the server.
    return new Date(timestamp).toLocaleString(undefined, style);
  }
}

export function timeOfDay(timestamp) {
  return new Date(timestamp).toLocaleTimeString();
}

/** Always to the second, so that a column's times are alike, and with its day unless that is today. */
export function recordTime(timestamp) {
  const then = new Date(timestamp);
  if (then.toDateString() === new Date().toDateString()) return timeOfDay(timestamp);
  const year = then.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return `${then.toLocaleDateString(undefined, { day: "numeric", month: "short", year })}, ${timeOfDay(timestamp)}`;
}

/** A duration of the API's, such as "1 h 30 min". */
export function lengthWords(duration) {
  const ms = msOf(duration);
  const parts = {
    h: Math.floor(ms / 3_600_000),
    min: Math.floor(ms / 60_000) % 60,
    s: Math.round(ms % 60_000) / 1000,
  };
  const said = Object.entries(parts).filter(([, count]) => count);
  return said.map(([unit, count]) => `${count}\u00a0${unit}`).join(" ") || "0\u00a0s";
}

/** What is left now of each span in a TournamentClock. Those that it lacks are undefined. */
export function readClock({ clock, state }) {
  const passedMs = Math.max(0, -msUntil(clock.readTime));
  const left = (duration, isPassing) => duration && Math.max(0, msOf(duration) - (isPassing ? passedMs : 0));
  return {
    levelMs: left(clock.timeLeft, clock.running),
    toBreakMs: left(clock.timeToBreak, clock.running),
    breakMs: left(clock.breakLeft, state === "TOURNAMENT_STATE_ON_BREAK" && !clock.interrupted),
  };
}

export function every(ms, signal, task) {
  if (signal.aborted) return;
  const timer = setInterval(task, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
