// The platform's status, and whether it may be read with no token.

import { call, pause, Refusal } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ledger } from "../lib/lists.js";
import { msOf, timeOfDay } from "../lib/time.js";
import { counted, figure } from "../lib/words.js";
import { termList } from "../pieces/figures.js";
import { showInClub } from "./frame.js";
import { PublicReading } from "./public-reading.js";

const LOOK_EVERY_MS = 5000;
// Longer than a healthy platform takes. From then on the last reading is no longer vouched for.
const SLOW_MS = 3000;
const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

export async function platformPage({ show, signal }) {
  const publicReading = new PublicReading(paint);
  // With no `status`, nothing is known, and `unknown` says why.
  let [status, unknown, lookedAt] = [null, "", null];

  function know(found, why = "") {
    [status, unknown, lookedAt] = [found, why, Date.now()];
    paint();
  }

  async function look() {
    const isWell = status && !status.problems.length;
    const slow = isWell && setTimeout(know, SLOW_MS, null, "It is slow to answer.");
    try {
      const [found] = await Promise.all([
        call("PlatformService/GetPlatformStatus", {}, { signal }),
        publicReading.load(signal),
      ]);
      know(found);
    } catch (error) {
      if (!(error instanceof Refusal) || ["unauthenticated", "permission_denied"].includes(error.code))
        throw error;
      know(null, error.message);
    } finally {
      clearTimeout(slow);
    }
  }

  function paint() {
    showInClub(
      show,
      "platform",
      "Platform",
      h("div.spaced", { role: "status" }, verdict(status, unknown)),
      status &&
        h(
          "section.platform-status",
          h("p.quiet", `As of ${timeOfDay(lookedAt)}. This page looks again every few seconds.`),
          figures(status),
          status.services.length > 0 && services(status.services),
        ),
      publicReading.draw(),
    );
  }

  // A tab that comes back into view must not show an old reading as the present one.
  document.addEventListener("visibilitychange", () => document.hidden && know(null), { signal });
  paint();
  while (!signal.aborted) {
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    if (signal.aborted) return;
    await look();
    await pause(LOOK_EVERY_MS);
  }
}

function verdict(status, unknown) {
  if (unknown) {
    return [
      h("p.verdict.unwell", "The platform's state is not known."),
      h(
        "p",
        unknown,
        withCode(" On its machine, `poque status` says what is wrong, or `make status` under Compose."),
      ),
    ];
  }
  if (!status) return h("p.verdict", "Looking…");
  const { problems } = status;
  if (!problems.length) return h("p.verdict.well", "All is well.");
  const item = ({ reason, message, remedy }) =>
    h(
      "li.caution",
      h("p", h("strong", withCode(message))),
      remedy && h("p", "What to do: ", withCode(remedy)),
      h("small.quiet", reason),
    );
  return [
    h("p.verdict.unwell", `${counted(problems.length, "problem")}.`),
    h("ul.spaced", problems.map(item)),
  ];
}

const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

function span(duration) {
  const ms = msOf(duration);
  const [unit, size] = Object.entries(UNITS).find(([, each]) => ms >= 2 * each) ?? ["second", UNITS.second];
  return counted(Math.floor(ms / size), unit);
}

const mebibytes = (bytes) =>
  `${(bytes / 2 ** 20).toLocaleString(undefined, { maximumFractionDigits: 1 })} MiB`;

function figures({ redis, openTables, archiveBacklog, lastBackupAge }) {
  const isCounted = archiveBacklog !== undefined;
  const rows = [
    isCounted && ["Last backup", lastBackupAge ? `${span(lastBackupAge)} ago` : "None yet"],
    isCounted && ["Open tables", figure(openTables)],
    isCounted && ["Hands to archive", figure(archiveBacklog)],
    redis && [
      "Memory",
      [mebibytes(redis.usedBytes), redis.maxBytes > 0 && ` of ${mebibytes(redis.maxBytes)}`],
    ],
    redis && ["Redis", [redis.version, redis.dataFormat && `, data of format ${redis.dataFormat}`]],
  ];
  return termList(rows);
}

function services(all) {
  const rows = all.flatMap(({ name, replicas }) =>
    (replicas.length ? replicas : [null]).map((replica) => ({ service: name, replica })),
  );
  const holds = ({ shards, crews }) =>
    (shards !== undefined && counted(shards, "shard")) || (crews !== undefined && counted(crews, "crew"));
  const columns = {
    Service: ({ service }) => service,
    "Up for": ({ replica }) => (replica ? span(replica.uptime) : h("span.problem", "Down")),
    Holds: ({ replica }) => replica && holds(replica),
    Replica: ({ replica }) => replica && h("small.quiet", `${replica.name} at ${replica.address}`),
  };
  return ledger(rows, columns);
}
