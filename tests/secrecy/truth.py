"""Holds what a viewer was sent against what they may know. A viewer is an entry, or 0 for a spectator."""

import tomllib
from collections import Counter

from poque.fairness.verify import verify_hand
from tests.secrecy.deal import END, PACK, Moment, TrueDeal
from tests.secrecy.search import Leak, cards_in, hex_in, texts_in, texts_of

SPECTATOR = 0
_NO_HAND = Moment("no hand")


class Truth:
    """Made of the organiser's export, and of every public event, which serves only to tell the time."""

    def __init__(self, phhs, public_events):
        self.deals = {(each["table"], each["hand"]): TrueDeal(each) for each in tomllib.loads(phhs).values()}
        self._secrets = {secret for deal in self.deals.values() for secret in deal.secrets()}
        # What has passed for a spectator may go to anyone, and is not searched again.
        self._public = set()
        self._moments = {(event.table, event.number): now for event, now in self._timed(public_events)}

    def check_stream(self, events, viewer):
        """Events of live streams, in any order: each bears the number of its table's last public one."""
        for event in events:
            if (sent := event.SerializeToString()) not in self._public:
                self._check_event(event, viewer, self._moments.get((event.table, event.number), _NO_HAND))
                self._passed(sent, viewer)

    def check_replay(self, events, viewer):
        """The events of GetHand, which have no numbers."""
        for event, now in self._timed(events):
            self._check_event(event, viewer, now)

    def check_no_card(self, sent):
        """A receipt, an error, or anything else that has no business with cards: a message or a text."""
        for text, _ in [(sent, None)] if isinstance(sent, str) else texts_in(sent):
            self._check(text, set())

    def check_export(self, phhs, viewer):
        histories = tomllib.loads(phhs)
        fields = " ".join(texts_of(histories))
        if any(Counter(find(phhs)) != Counter(find(fields)) for find in (cards_in, hex_in)):
            raise Leak("The text holds more than its fields do.")
        for header, history in histories.items():
            self.check_no_card(header)
            if (sent := repr(history)) not in self._public:
                self._check_history(history, viewer)
                # So each opened card is the one at its place, and each salt is that card's.
                verify_hand(history)
                self._passed(sent, viewer)

    def _passed(self, sent, viewer):
        if viewer == SPECTATOR:
            self._public.add(sent)

    def _check_history(self, history, viewer):
        deal, rest = self.deals[history["table"], history["hand"]], dict(history)
        for line, (entry, now) in zip(rest.pop("actions"), deal.lines, strict=True):
            self._check(line, _cards(now.seen_by(viewer), entry))
        for number, pack in enumerate(map(dict, rest.pop("_packs"))):
            for opened in pack.pop("opened", []):
                self._check(opened.rpartition(" ")[0], deal.may_be_opened(number, viewer))
            self.check_no_card(" ".join(texts_of(pack)))
        seen = deal.ever_seen_by(viewer)
        for mishap in rest.pop("_mishaps", []):
            entry = deal.entry_of(mishap.get("player"))
            self._check(" ".join(texts_of(mishap)), _cards(seen, entry) if entry else set())
        self._check(rest.pop("_openers", ""), _cards(deal.moments[-1].seen_by(SPECTATOR)))
        self.check_no_card(" ".join(texts_of(rest)))

    def _check_event(self, event, viewer, now):
        # Even a turn's options are private: they tell whether the player has openers.
        if event.to_entry not in (0, viewer) or (event.HasField("turn") and event.turn.hand.to_act != viewer):
            raise Leak(f"Entry {viewer} was sent another's event: {event}")
        for text, entry in texts_in(event):
            if cards_in(text) or hex_in(text):
                self._check(text, _cards(now.seen_by(viewer), entry), f"For entry {viewer}: {event}")

    def _check(self, text, known, context=""):
        if hidden := set(cards_in(text)) - known:
            raise Leak(f"{text!r} names the hidden {' '.join(sorted(hidden))}. {context}")
        if self._secrets.intersection(hex_in(text)):
            raise Leak(f"{text!r} holds a seed or a salt. {context}")

    def _timed(self, events):
        """Each event with its moment. An event moves time on only if the true hand goes on that way."""
        now, to_come = {}, {}
        for event in events:
            table = event.table
            if event.HasField("hand_began"):
                to_come[table] = iter(self.deals[table, event.hand_began.number].moments)
                now[table] = next(to_come[table])
            elif (cause := _cause(event)) and not cause == now[table].cause == END:
                now[table] = next(to_come[table], _NO_HAND)
                if now[table].cause != cause:
                    raise Leak(f"This comes before its time, for {now[table].cause!r} is next: {event}")
            if event.HasField("hand_ended"):
                del now[table]
            yield event, now.get(table, _NO_HAND)


def _cause(event):
    match event.WhichOneof("kind"):
        case "acted":
            return event.acted.move.entry
        case "pack_opened" if not event.pack_opened.reshuffle:
            return PACK
        case "cards_shown" | "cards_mucked" | "hand_ended" if not event.cards_shown.early:
            return END
    return None


def _cards(seen, entry=None):
    """Having seen a card is not knowing who holds it now, so one said to be an entry's must be seen there."""
    return {dealt.card for dealt in seen if entry in (None, dealt.entry)}
