"""Judges a tournament by what its clients were told, and by nothing else. Each check yields its findings."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from poque.v1.table_pb2 import ACTION_KIND_DRAW, ACTION_KIND_RAISE


@dataclass
class Told:
    players: list
    # Between them they watch every table, from before its first event.
    spectators: list
    stack: int
    # Empty if the tournament has not ended.
    standings: list

    def watched(self, kind=None):
        events = (event for spectator in self.spectators for event in spectator.events if _is_public(event))
        return [event for event in events if kind is None or event.HasField(kind)]


def findings(told):
    return [f"{check.__name__}: {finding}" for check in CHECKS for finding in check(told)]


def one_story(told):
    """Everyone is told the same events, each once and in order, however often he reconnects."""
    first_told = {}
    for client in (*told.spectators, *told.players):
        last = Counter()
        for event in client.events:
            if event.welcome.gap:
                yield "a stream could not resume from its cursor"
            if _is_public(event):
                place = (event.table, event.number)
                if event.number <= last[event.table]:
                    yield f"event {place} came after event {last[event.table]}"
                elif event.number > last[event.table] + 1 and not _may_skip(told, client, event):
                    yield f"the events before {place} are missing"
                if first_told.setdefault(place, event) != event:
                    yield f"event {place} was told in two ways"
                last[event.table] = event.number
            elif event.HasField("table_state"):
                last[event.table] = max(last[event.table], event.number)


def _may_skip(told, client, event):
    """A player who takes a seat hears of the seating before he gets the table's state."""
    return event.HasField("seating_changed") and not any(client is each for each in told.spectators)


def actions_apply_once(told):
    applied = defaultdict(list)
    for event in told.watched("acted"):
        applied[event.acted.turn_id].append(event.acted.move)
    for turn_id, moves in applied.items():
        if len(moves) > 1:
            yield f"turn {turn_id} was answered {len(moves)} times"
    for player in told.players:
        for turn_id, action in list(player.acknowledged.items()):
            moves = applied.get(turn_id, [])
            # While play goes on, a receipt may be ahead of the spectators.
            if not moves and told.standings:
                yield f"the acknowledged action of turn {turn_id} was lost"
            amount = {ACTION_KIND_RAISE: action.raise_to, ACTION_KIND_DRAW: len(action.discards)}
            for move in moves:
                if (move.kind, move.amount) != (action.kind, amount.get(action.kind, move.amount)):
                    yield f"turn {turn_id} was answered with another action than the acknowledged one"
        for receipt in player.refusals:
            # A table remembers only a player's latest action, so a repeat that his next overtakes is refused.
            if receipt.error.reason == "TURN_NOT_OPEN" and receipt.turn_id in applied:
                continue
            yield f"the legal action of turn {receipt.turn_id} was refused with {receipt.error.reason}"


def cards_stay(told):
    """A player's cards change only by his own draw, and no card is in two players' hands."""
    holders = {}
    for player in told.players:
        held, hand, turn_id = set(), None, ""
        for event in player.events:
            if event.HasField("hand_began"):
                held, hand = set(), (event.table, event.hand_began.number)
            elif event.HasField("pack_opened") and event.pack_opened.reshuffle:
                # Discards come round again.
                hand = (*hand, event.number) if hand else None
            elif event.HasField("pack_opened") and held:
                # No one opened, and the cards are dealt afresh.
                held, hand = set(), (*hand, event.number) if hand else None
            elif event.HasField("cards_received"):
                cards, answer = set(event.cards_received.cards), player.acknowledged.get(turn_id)
                if (
                    held
                    and (answer or not turn_id)
                    and held - cards != set(answer.discards if answer else ())
                ):
                    yield f"the draw of turn {turn_id} took other cards than the discards"
                for card in cards - held:
                    if holders.setdefault((hand, card), event.to_entry) != event.to_entry:
                        yield f"{card} was dealt twice in hand {hand}"
                # If the stock runs out, the rest of the draw comes later, and takes nothing more.
                held, turn_id = cards, ""
            elif event.HasField("turn"):
                turn_id = event.turn.id
                if set(event.turn.cards) != held:
                    yield f"turn {turn_id} came with other cards than were dealt"
            elif event.HasField("cards_shown"):
                shown = event.cards_shown
                if shown.entry == _entry_of(player) and not shown.openers and set(shown.cards) != held:
                    yield f"entry {shown.entry} showed other cards than he was dealt in hand {hand}"


def chips_are_conserved(told):
    """Within each hand, and from each hand to the player's next, at whatever table."""
    brought, taken = defaultdict(Counter), defaultdict(Counter)
    starts = {}
    for event in told.watched():
        if event.HasField("hand_state"):
            stacks = {each.entry: each.stack + each.put_in for each in event.hand_state.players}
            starts.setdefault((event.table, event.hand_state.number), stacks)
        elif event.HasField("hand_ended"):
            hand = (event.table, event.hand_ended.number)
            before, after = (
                starts.get(hand, {}),
                {each.entry: each.amount for each in event.hand_ended.stacks},
            )
            if before.keys() != after.keys() or sum(before.values()) != sum(after.values()):
                yield f"hand {hand} began with {before} and ended with {after}"
            for stacks, tally in ((before, brought), (after, taken)):
                for entry, chips in stacks.items():
                    tally[entry][chips] += 1
    for entry in told.standings:
        if taken[entry.number] + Counter([told.stack]) != brought[entry.number] + Counter([entry.chips]):
            yield f"entry {entry.number} did not bring to each hand what he took from the last"
    if told.standings and told.standings[0].chips != told.stack * len(told.standings):
        yield f"the winner has {told.standings[0].chips} chips"


def one_table_at_a_time(told):
    """A spectator hears his tables in the order of events, and a player every table that he plays at."""
    for client, own in [*((each, 0) for each in told.spectators), *((e, _entry_of(e)) for e in told.players)]:
        at = {}
        for event in client.events:
            for entry in (each.entry for each in event.hand_state.players if own in (0, each.entry)):
                if at.setdefault(entry, event.table) != event.table:
                    yield f"entry {entry} is in hands at tables {at[entry]} and {event.table}"
            if event.HasField("hand_ended"):
                at = {entry: table for entry, table in at.items() if table != event.table}


def no_turn_times_out(told):
    """Every player answers at once, so only an outage can make him late."""
    for event in told.watched("acted"):
        if event.acted.move.timed_out:
            yield f"turn {event.acted.turn_id} timed out"


CHECKS = (
    one_story,
    actions_apply_once,
    cards_stay,
    chips_are_conserved,
    one_table_at_a_time,
    no_turn_times_out,
)


def turns_asked_again(told):
    """How many turns began afresh after an outage, each with its cards told again."""
    asked = Counter(
        event.turn.id for player in told.players for event in player.events if event.HasField("turn")
    )
    return sum(count > 1 for count in asked.values())


def _is_public(event):
    return event.table and not event.to_entry and not event.HasField("table_state")


def _entry_of(player):
    return player.events[0].welcome.entries[0].number
