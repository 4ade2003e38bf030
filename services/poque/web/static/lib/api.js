// Calls poque.v1 through the gateway's bridge. Every call goes in Connect's envelopes.

import { INT64_FIELDS } from "../../api-fields.js";
import { token } from "./session.js";

// The app shows a person each turn's options, whatever the game.
export const abilities = { anyGame: true };
const HEAD_BYTES = 5;
const END_OF_STREAM = 2;
// A stream says something every five seconds, so a longer silence is a dead connection.
const SILENCE_MS = 15_000;
const RETRY_MS = [250, 500, 1000, 2000, 3000];

export class Refusal extends Error {
  constructor(code, reason, message) {
    super(message);
    this.code = code;
    this.reason = reason;
  }

  get mayPass() {
    return this.code === "unavailable" || this.reason === "READER_STALLED";
  }
}

/** Catches the refusal of a call that the viewer did not ask for, and can do without. */
export function unheeded(error) {
  if (!(error instanceof Refusal)) throw error;
}

export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** One answer to one request, as in `call("LobbyService/GetTournament", {tournamentId})`. */
export async function call(method, request = {}, options = {}) {
  let answer;
  for await (answer of exchange(method, request, options));
  return answer;
}

/** A call that is harmless to repeat, tried again for a few seconds if the platform does not answer. */
export async function insist(method, request) {
  for (const ms of RETRY_MS) {
    try {
      return await call(method, request);
    } catch (error) {
      if (!error.mayPass) throw error;
      await pause(ms);
    }
  }
  return call(method, request);
}

/** A change, which its request id makes safe to repeat. */
export function command(method, request) {
  return insist(method, { ...request, requestId: randomText() });
}

/** Like `command`, but the same change sent again keeps its id, so a second press after a lost answer is safe. */
export function sender() {
  let [sent, requestId] = [];
  return async (method, request) => {
    const change = JSON.stringify([method, request]);
    if (change !== sent) [sent, requestId] = [change, randomText()];
    const answer = await insist(method, { ...request, requestId });
    sent = undefined;
    return answer;
  };
}

/** Hands on each message's events until the tournament ends, resuming from the cursor after any loss. */
export async function follow(method, requestAt, { signal, onEvents, onConnection }) {
  let [cursor, failures] = ["", 0];
  while (!signal.aborted) {
    try {
      for await (const message of exchange(method, requestAt(cursor), { signal })) {
        cursor = message.cursor || cursor;
        failures = 0;
        onConnection(true);
        onEvents(message.events);
      }
      return;
    } catch (error) {
      if (!error.mayPass) throw error;
      if (signal.aborted) return;
      onConnection(false);
      await pause(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] * (0.5 + Math.random()));
    }
  }
}

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function* exchange(method, request, { signal, bearer = token(), patienceMs = SILENCE_MS }) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  signal?.addEventListener("abort", hangUp);
  let watchdog = setTimeout(hangUp, patienceMs);
  try {
    const response = await fetch(`poque.v1.${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/connect+json", Authorization: `Bearer ${bearer}` },
      body: envelope(request),
      signal: connection.signal,
    });
    if (!response.ok) throw unreachable();
    let end;
    for await (const [flags, message] of envelopes(response.body.getReader())) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, patienceMs);
      if (flags & END_OF_STREAM) end = message;
      else yield message;
    }
    if (!end) throw unreachable();
    if (end.error) throw new Refusal(end.error.code, end.error.details[0].debug.reason, end.error.message);
  } catch (error) {
    throw error instanceof Refusal ? error : unreachable();
  } finally {
    clearTimeout(watchdog);
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  }
}

function unreachable() {
  return new Refusal("unavailable", "UNREACHABLE", "The card room does not answer. Try again shortly.");
}

function envelope(request) {
  const content = new TextEncoder().encode(JSON.stringify(request));
  const bytes = joined(new Uint8Array(HEAD_BYTES), content);
  new DataView(bytes.buffer).setUint32(1, content.length);
  return bytes;
}

async function* envelopes(reader) {
  let held = new Uint8Array();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    held = joined(held, chunk.value);
    while (held.length >= HEAD_BYTES) {
      const end = HEAD_BYTES + new DataView(held.buffer, held.byteOffset).getUint32(1);
      if (held.length < end) break;
      yield [held[0], JSON.parse(new TextDecoder().decode(held.subarray(HEAD_BYTES, end)), revive)];
      held = held.subarray(end);
    }
  }
}

function joined(first, second) {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

function revive(name, value) {
  if (!INT64_FIELDS.has(name)) return value;
  const number = (each) => (typeof each === "string" && /^-?\d+$/.test(each) ? Number(each) : each);
  return Array.isArray(value) ? value.map(number) : number(value);
}
