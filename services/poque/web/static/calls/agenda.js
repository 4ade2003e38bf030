// The account's stream, folded into an agenda: `{engagements, turns, skewMs, isConnected}`.

import { follow, pause, Refusal } from "../lib/api.js";
import { isOver } from "../lib/words.js";

// After a refusal that may take a while to pass, such as one for too many streams.
const REFUSED_MS = 10_000;

/** It is on the agenda only until the next news, so that each tab can say how it ended. */
export const isPast = (engagement) => isOver(engagement) || /WITHDRAWN/.test(engagement.entry.state);

/** Shares the agenda as it changes, until `signal` aborts. It throws only if the token is refused. */
export async function followAgenda(signal, share) {
  let agenda = null;
  // Heartbeats are shared too, since a hidden tab's timers may run only once a minute.
  const onEvents = (events) => {
    const engagements = agenda?.engagements.filter((each) => !isPast(each));
    share((agenda = events.reduce(after, { ...agenda, engagements })));
  };
  const onConnection = (isConnected) => {
    if (!isConnected && agenda?.isConnected) share((agenda = { ...agenda, turns: [], isConnected }));
  };
  while (!signal.aborted) {
    try {
      await follow("PlayService/FollowAccount", () => ({ turns: true }), { signal, onEvents, onConnection });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unauthenticated") throw error;
      onConnection(false);
    }
    await pause(REFUSED_MS);
  }
}

/** The app plays no league, and a challenge is one, so the viewer is never called to either. */
const isPlayable = (engagement) => engagement.format !== "league";

function after(known, { agenda, engagement, turnOpened, turnClosed }) {
  if (agenda) {
    const { turns, readTime } = agenda;
    const engagements = agenda.engagements.filter(isPlayable);
    return { engagements, turns, skewMs: Date.parse(readTime) - Date.now(), isConnected: true };
  }
  if (engagement) {
    const others = known.engagements.filter((each) => each.tournamentId !== engagement.tournamentId);
    return { ...known, engagements: isPlayable(engagement) ? [...others, engagement] : others };
  }
  const turn = turnOpened ?? turnClosed;
  if (!turn) return known;
  const others = known.turns.filter(
    (each) => each.tournamentId !== turn.tournamentId || each.turnId !== turn.turnId,
  );
  return { ...known, turns: turnOpened ? [...others, turn] : others };
}
