// One table as its events tell it. Nothing is worked out here: each figure is copied from the platform.
// A view is never changed in place, so the replayer can keep one for each step.

import { nameWords, tellApart } from "../lib/lists.js";

export function emptyView(number) {
  return { number, seatCount: 0, sitters: [], names: {}, commitment: "", cuts: [], ...betweenHands() };
}

export function betweenHands() {
  return {
    hand: null,
    cards: [],
    turn: null,
    turnClock: null,
    shown: {},
    mucked: [],
    said: {},
    result: null,
  };
}

/** The name and the content of the `kind` of an Event or a TournamentEvent. */
export function kindOf(event) {
  return Object.entries(event).find(([, value]) => typeof value === "object") ?? [];
}

export function after(view, event) {
  const [kind, content] = kindOf(event);
  return { ...view, ...CHANGES[kind]?.(view, content, event) };
}

const CHANGES = {
  tableState: (view, { seatCount, sitters, hand = null, cards, commitment, cuts, bankTime }) => ({
    ...betweenHands(),
    ...seated(view, sitters),
    ...{ seatCount, hand, cards, commitment, cuts },
    said: lastMoves(hand),
    turnClock: hand?.deadline ? { deadline: hand.deadline, bankTime } : null,
  }),
  seatingChanged: (view, { sitters, closed }) => ({ ...(closed || seated(view, sitters)), closed }),
  packCommitted: (_, { commitment }) => ({ commitment, cuts: [] }),
  cutMade: (view, { commitment, cut }) => commitment === view.commitment && { cuts: [...view.cuts, cut] },
  // The last hand's seats stay until the new hand's state comes, in the same message.
  handBegan: (view) => ({ ...betweenHands(), hand: view.hand }),
  handState: (_, hand) => ({ hand, said: lastMoves(hand) }),
  dealPassed: () => ({ cards: [], said: {} }),
  cardsDealt: (view, { entry, cards }) => {
    const tabled = view.shown[entry];
    if (tabled)
      return { shown: { ...view.shown, [entry]: { ...tabled, cards: [...tabled.cards, ...cards] } } };
    // Cards served in the draw only replace others. Any other deal is followed by the hand's state.
    const faced = cards.filter((card) => card !== "??");
    return faced.length > 0 && withPlayer(view, entry, ({ showing }) => ({ showing: union(showing, faced) }));
  },
  boardDealt: ({ hand }, { cards }) => hand && { hand: { ...hand, board: [...hand.board, ...cards] } },
  // In a run-out these are all the cards that will come, and each must wait for its street.
  cardsReceived: ({ shown }, { cards }, { toEntry }) => ({
    cards: cards.slice(0, shown[toEntry]?.cards.length),
  }),
  turnBegan: (view, { entry, deadline, bankTime }) => ({
    hand: view.hand && { ...view.hand, toAct: entry },
    turnClock: { deadline, bankTime },
  }),
  turn: (_, turn) => ({ turn, hand: turn.hand, cards: turn.cards }),
  acted: (view, { move, stack, pot }) => {
    if (!view.hand) return null;
    const { hand } = withPlayer(view, move.entry, () => ({ stack, ...EFFECTS[move.kind]?.(move) }));
    const moved = { ...hand, pot, toAct: 0, moves: [...hand.moves, move] };
    return { hand: moved, said: lastMoves(moved), turn: null, turnClock: null };
  },
  cardsShown: (view, shown) => {
    const isSecond = shown.openers && shown.entry in view.shown;
    const hand = shown.early ? gathered(view.hand, shown) : view.hand;
    return !isSecond && { hand, shown: { ...view.shown, [shown.entry]: shown } };
  },
  cardsMucked: ({ mucked }, { entry }) => ({ mucked: [...mucked, entry] }),
  handEnded: (view, result) => {
    const stacks = new Map(result.stacks.map(({ entry, amount }) => [entry, amount]));
    const paid = (each) => ({ ...each, stack: stacks.get(each.entry) ?? each.stack });
    const hand = view.hand && { ...view.hand, toAct: 0, players: view.hand.players.map(paid) };
    return { result: hand && result, hand, sitters: view.sitters.map(paid), turn: null, turnClock: null };
  },
};

const EFFECTS = {
  ACTION_KIND_FOLD: () => ({ folded: true }),
  ACTION_KIND_LOOK: () => ({ folded: true }),
  ACTION_KIND_CALL: (move) => ({ bet: move.amount }),
  ACTION_KIND_RAISE: (move) => ({ bet: move.amount }),
  ACTION_KIND_DRAW: (move) => ({ drew: move.amount }),
};

/** Names are kept after their owners leave, for the hand that they lost. Namesakes bear their entries. */
function seated(view, sitters) {
  const markOf = (sitter) => (nameWords(sitter) === sitter.name ? "" : `#${sitter.entry}`);
  const whoIs = (sitter) => [sitter.entry, { name: sitter.name, bot: sitter.bot, mark: markOf(sitter) }];
  const names = Object.fromEntries(tellApart(sitters).map(whoIs));
  return { sitters, names: { ...view.names, ...names } };
}

/** Once hands are turned up the bets are in the pots, though the hand's state comes only after its last card. */
function gathered(hand, { gatheredPots }) {
  return hand && { ...hand, gatheredPots, players: hand.players.map((player) => ({ ...player, bet: 0 })) };
}

function withPlayer({ hand }, entry, change) {
  const changed = (player) => (player.entry === entry ? { ...player, ...change(player) } : player);
  return { hand: hand && { ...hand, players: hand.players.map(changed) } };
}

/** Each player's latest bet, call or check of this round. */
function lastMoves(hand) {
  if (hand?.phase !== "PHASE_BETTING") return {};
  const spoken = hand.moves.filter((move) => move.round === hand.round && move.kind !== "ACTION_KIND_DRAW");
  return Object.fromEntries(spoken.map((move) => [move.entry, move]));
}

const union = (first, second) => [...new Set([...first, ...second])];
