// A bot that needs only the protos:
//   POQUE_ADDRESS=HOST:PORT POQUE_TOKEN=TOKEN node bot.js TOURNAMENT_ID [--events]
// With --events it prints each event as a line of JSON. docs/clients.md has the rules of the stream.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

// It picks only among a turn's options, so it plays any game legally, even one that it has never heard of.
// It keeps each turn by its id, so it can hold one in every match of a league.
const abilities = { anyGame: true, leagues: true };

// The strategy: keep pairs and better, or small odd cards where low wins. Bet them, and give up the rest.
function decide({ cards, hand, options }) {
  const seen = [...cards, ...hand.board];
  const matched = (card) => card === "Xx" || seen.some((other) => other !== card && other[0] === card[0]);
  const [contest = "high"] = hand.game.contests;
  const kept = cards.filter(contest === "high" ? matched : (card) => card[0] <= "8" && !matched(card));
  if (options.draw) return { kind: "ACTION_KIND_DRAW", discards: cards.filter((card) => !kept.includes(card)) };
  if (options.miscount !== undefined) return { kind: "ACTION_KIND_DECLINE" };
  const raise = { kind: "ACTION_KIND_RAISE", raiseTo: options.leastRaiseTo };
  if (kept.length > 2 && options.leastRaiseTo > 0) return raise;
  if (options.check) return { kind: "ACTION_KIND_CHECK" };
  if (options.bringIn || (kept.length > 0 && options.call > 0)) return { kind: "ACTION_KIND_CALL" };
  return options.fold ? { kind: "ACTION_KIND_FOLD" } : raise;
}

// What is sent in place of an error or an illegal answer: the timeout rule's action, marked as a stand-in.
function standIn({ id: turnId, options }, standsInFor) {
  const action = (kind, more) => ({ turnId, kind: `ACTION_KIND_${kind}`, standsInFor, ...more });
  if (options.draw) return action("DRAW");
  if (options.miscount !== undefined) return action("DECLINE");
  if (options.check) return action("CHECK");
  if (options.bringIn) return action("CALL");
  return options.fold ? action("FOLD") : action("RAISE", { raiseTo: options.leastRaiseTo });
}

function answer(turn) {
  try {
    return { turnId: turn.id, ...decide(turn) };
  } catch (error) {
    console.error(`Turn ${turn.id}:`, error);
    return standIn(turn, "FAULT_KIND_ERROR");
  }
}

const { POQUE_ADDRESS: address, POQUE_TOKEN: token, POQUE_CA_CERTIFICATE: certificate } = process.env;
const tournamentId = process.argv.slice(2).find((word) => !word.startsWith("--"));
if (!address || !token || !tournamentId) {
  console.error("Usage: POQUE_ADDRESS=HOST:PORT POQUE_TOKEN=TOKEN node bot.js TOURNAMENT_ID [--events]");
  process.exit(2);
}

const protos = protoLoader.loadSync(["poque/v1/lobby.proto", "poque/v1/play.proto"], {
  includeDirs: [process.env.POQUE_PROTOS ?? fileURLToPath(new URL("../../protos", import.meta.url))],
  longs: String, // Chips are 64-bit, which a Number may not hold.
  enums: String,
  defaults: true,
  oneofs: true,
});
const { LobbyService, PlayService } = grpc.loadPackageDefinition(protos).poque.v1;
const security = certificate
  ? grpc.credentials.createSsl(readFileSync(certificate))
  : grpc.credentials.createInsecure();
const settings = { "grpc.initial_reconnect_backoff_ms": 100, "grpc.max_reconnect_backoff_ms": 1000 };
// gRPC would send even a call to this machine through https_proxy.
if (/^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i.test(address)) settings["grpc.enable_http_proxy"] = 0;
const lobby = new LobbyService(address, security, settings);
const play = new PlayService(address, security, settings);
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${token}`);

const PASSING = [grpc.status.UNAVAILABLE, grpc.status.RESOURCE_EXHAUSTED, grpc.status.INTERNAL];
const ILLEGAL = [grpc.status.FAILED_PRECONDITION, grpc.status.INVALID_ARGUMENT];
const SILENCE_MS = 20_000; // four heartbeats
const reasonOf = (error) => error.metadata?.get("poque-reason")[0];
const isIllegal = (error) => ILLEGAL.includes(error?.code) && error.reason !== "TURN_NOT_OPEN";
const ask = (method, fields) =>
  promisify(lobby[method]).call(lobby, { tournamentId, ...fields }, metadata, { deadline: Date.now() + 30_000 });

// All that must outlive a connection: where to resume, and the actions that have no receipt yet.
let cursor = "";
const unconfirmed = new Map();
// The turn that each of the strategy's own actions answers.
const turnOf = new WeakMap();

// Returns when the tournament is over, and throws if the stream breaks.
async function playOneStream() {
  const stream = play.Play(metadata);
  const silence = setTimeout(() => stream.cancel(), SILENCE_MS);
  const repeat = (turnId) => unconfirmed.has(turnId) && stream.write({ actions: [unconfirmed.get(turnId)] });
  stream.write({ join: { tournamentId, cursor, abilities }, actions: [...unconfirmed.values()] });
  try {
    for await (const response of stream) {
      silence.refresh();
      for (const { turnId, error } of response.receipts) {
        if (error) console.error(`Turn ${turnId}: ${error.message}`);
        if (error && PASSING.includes(error.code)) setTimeout(repeat, 250, turnId).unref();
        else if (isIllegal(error) && turnOf.has(unconfirmed.get(turnId))) {
          unconfirmed.set(turnId, standIn(turnOf.get(unconfirmed.get(turnId)), "FAULT_KIND_ILLEGAL"));
          repeat(turnId);
        } else unconfirmed.delete(turnId);
      }
      const actions = [];
      for (const event of response.events) {
        if (process.argv.includes("--events")) console.log(JSON.stringify(event));
        if (event.kind !== "turn") continue;
        const action = unconfirmed.get(event.turn.id) ?? answer(event.turn);
        if (!action.standsInFor) turnOf.set(action, event.turn);
        unconfirmed.set(action.turnId, action);
        actions.push(action);
      }
      if (actions.length > 0) stream.write({ actions });
      cursor = response.cursor || cursor;
    }
  } finally {
    clearTimeout(silence);
  }
}

async function main() {
  await ask("GetEntry").catch((error) => {
    if (reasonOf(error) !== "NOT_REGISTERED") throw error;
    return ask("Register", { abilities });
  });
  for (;;) {
    try {
      await playOneStream();
      break;
    } catch (error) {
      const passing = PASSING.includes(error.code) || error.code === grpc.status.CANCELLED;
      if (!passing || reasonOf(error) === "STREAM_REPLACED") throw error;
      await sleep(100 + 200 * Math.random());
    }
  }
  const { entry } = await ask("GetEntry");
  console.error(entry.place ? `Place ${entry.place}, prize ${entry.prize}.` : "No place: it was not played out.");
}

try {
  await main();
} catch (error) {
  console.error(error.details ? `${reasonOf(error) ?? grpc.status[error.code]}: ${error.details}` : error);
  process.exitCode = 1;
} finally {
  lobby.close();
  play.close();
}
