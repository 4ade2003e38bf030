// What this browser saw of each pack while it was live. All of it is public, and none of it is a card.
// It is kept in IndexedDB, where several tabs can add to one pack without undoing each other.

const KEPT_PACKS = 10_000;
const PACKS = "packs";

let database;

/**
 * Has `change` edit the record of one pack: `{isPromised, followsDropped, cuts, hands}`.
 * Changes and readings take effect in the order of their calls.
 */
export async function notePack(tournament, table, commitment, change) {
  const packs = await store("readwrite");
  if (!packs) return;
  packs.index("pack").get([tournament, table, commitment]).onsuccess = ({ target }) => {
    const pack = target.result ?? { tournament, table, commitment, cuts: [], hands: [] };
    change(pack);
    packs.put(pack).onsuccess = (stored) => {
      if (!target.result) packs.delete(IDBKeyRange.upperBound(stored.target.result - KEPT_PACKS));
    };
  };
}

/** A tournament's packs, in the order in which they were first seen. */
export async function packsSeen(tournament) {
  const packs = await store("readonly");
  return (packs && (await resultOf(packs.index("tournament").getAll(tournament)))) ?? [];
}

/** As `poque verify --seen` reads them. */
export function seenFile(packs) {
  const linesOf = ({ tournament, table, commitment, isPromised, cuts, hands }) =>
    [
      ...(isPromised ? [{ committed: commitment }] : []),
      ...cuts.map(({ entry, text }) => ({ commitment, entry, cut: text })),
      ...hands.map((hand) => ({ hand, opened: commitment })),
    ].map((line) => `${JSON.stringify({ tournament, table, ...line })}\n`);
  return packs.flatMap(linesOf).join("");
}

/** Null where a browser forbids storage, or has cleared it. The check then says that it saw nothing. */
async function store(mode) {
  try {
    return (await (database ??= open())).transaction(PACKS, mode).objectStore(PACKS);
  } catch {
    database = undefined;
    return null;
  }
}

function open() {
  const request = indexedDB.open("poque.seen");
  request.onupgradeneeded = () => {
    const packs = request.result.createObjectStore(PACKS, { keyPath: "order", autoIncrement: true });
    packs.createIndex("pack", ["tournament", "table", "commitment"], { unique: true });
    packs.createIndex("tournament", "tournament");
  };
  return resultOf(request);
}

function resultOf(request) {
  return new Promise((resolve) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => resolve(null);
  });
}
