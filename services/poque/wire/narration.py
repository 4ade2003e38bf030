"""A hand's events as a stream tells them, live or in a replay."""

from collections.abc import Mapping, Sequence

from poque.internal.v1.writer_pb2 import Post
from poque.rules import events as ev
from poque.rules.cards import NAMES, Card
from poque.rules.views import confidant, seen_by
from poque.v1.event_pb2 import Event
from poque.v1.table_pb2 import Move
from poque.wire.views import HandViews

_MISHAPS = {
    "faced-in-pack": "A card is found faced in the pack. It is a misdeal, and the stakes stay.",
    "extra-to-several": "Several players are dealt a card too many. It is a misdeal, and the stakes stay.",
    "extra-to-one": "A card too many is dealt, and taken back unseen.",
    "faced-in-dealing": "A card is faced in dealing. It is kept, and everyone has seen it.",
    "exposed-in-draw": "The dealer exposes a card in the draw. It is replaced after everyone else is served.",
    "too-many": "The dealer serves too many cards.",
    "too-few": "The dealer serves too few cards.",
}
# After any other event, more of the hand has changed than the events themselves tell.
_SELF_TELLING = (ev.Acted, ev.Discarded, ev.Dealt)


class Story:
    """One table's events, numbered, gathering in a post."""

    def __init__(self, table: int, number: int = 0) -> None:
        self.table = table
        self.number = number
        self._begin_post()

    def public(self) -> Event:
        self.number += 1
        event = self._add_event()
        event.table, event.number = self.table, self.number
        return event

    def private(self, entry: int) -> Event:
        event = self._add_event()
        event.table, event.number, event.to_entry = self.table, self.number, entry
        return event

    def take(self) -> Post:
        post = self.post
        self._begin_post()
        return post

    def _begin_post(self) -> None:
        self.post = Post()
        self.post.table = self.table
        self._add_event = self.post.events.add


def narrate(
    views: HandViews,
    story: Story,
    *,
    turn_id: str = "",
    timed_out: bool = False,
    descriptions: Mapping[int, str] | None = None,
) -> None:
    """Tells the hand's latest step. `descriptions` are the evaluator's names for hands, by strength."""
    hand, entries = views.hand, views.entries
    has_moved_on = bool(hand.game.mishaps)
    for event, move in views.catch_up():
        if move is not None:
            if timed_out:
                move.timed_out, timed_out = True, False
            _tell_move(views, story, event, move, turn_id)
            turn_id = ""
            if isinstance(event, ev.Looked):
                held = [*views.cards_of(event.player), *_names(event.cards)]
                story.private(move.entry).cards_received.cards.extend(held)
        elif isinstance(event, ev.Dealt):
            seen = seen_by(event, None)
            assert isinstance(seen, ev.Dealt)
            dealt = story.public().cards_dealt
            dealt.entry = entries[event.player]
            dealt.cards.extend(_names(seen.cards))
            if confidant(event) is not None or hand.game.form == "stud":
                story.private(dealt.entry).cards_received.cards.extend(views.cards_of(event.player))
        else:
            _tell_other(views, story, event, descriptions)
        opens = isinstance(event, ev.Acted) and event.deed == "open"
        has_moved_on = has_moved_on or opens or not isinstance(event, _SELF_TELLING)

    if has_moved_on:
        story.public().hand_state.CopyFrom(views.public)
    if hand.stage == "over":
        _tell_end(views, story)


def _tell_move(views: HandViews, story: Story, event: ev.Event, move: Move, turn_id: str) -> None:
    acted = story.public().acted
    acted.turn_id = turn_id
    acted.move.CopyFrom(move)
    acted.stack = (
        event.stack
        if isinstance(event, ev.Acted)
        else views.hand.seats[views.entries.index(move.entry)].stack
    )
    # The step may have gone on to end the hand, which empties the pot.
    acted.pot = views.public.pot or sum(seat.put_in for seat in views.hand.seats)


def _tell_other(
    views: HandViews, story: Story, event: ev.Event, descriptions: Mapping[int, str] | None
) -> None:
    entries = views.entries
    match event:
        case ev.Posted(player, stake, chips):
            posted = story.public().posted
            posted.entry, posted.stake, posted.amount = entries[player], stake, chips
        case ev.Shown(player, cards, strength):
            shown = story.public().cards_shown
            shown.entry = entries[player]
            shown.cards.extend(_names(cards))
            shown.description = (
                descriptions[strength] if descriptions else views.hand.ranking.describe(strength)
            )
        case ev.OpenersShown(player, cards):
            shown = story.public().cards_shown
            shown.entry, shown.openers = entries[player], True
            shown.cards.extend(_names(cards))
        case ev.DealPassed():
            story.public().deal_passed.SetInParent()
        case ev.Mishap(kind, befell, cards):
            mishap = story.public().mishap
            mishap.kind, mishap.description = kind, _MISHAPS[kind]
            mishap.entry = 0 if befell is None else entries[befell]
            mishap.cards.extend(_names(cards))


def _tell_end(views: HandViews, story: Story) -> None:
    entries, ended = views.entries, story.public().hand_ended
    ended.number = views.public.number
    for event in views.hand.events:
        if isinstance(event, ev.Returned):
            ended.returned.add(entry=entries[event.player], amount=event.chips)
        elif isinstance(event, ev.Awarded):
            shares = ended.pots.add(amount=event.chips).shares
            for winner, share in zip(event.winners, event.shares, strict=True):
                shares.add(entry=entries[winner], amount=share)
    for entry, stack in zip(entries, views.hand.stacks, strict=True):
        ended.stacks.add(entry=entry, amount=stack)


def _names(cards: Sequence[Card]) -> list[str]:
    return [NAMES[card] for card in cards]
