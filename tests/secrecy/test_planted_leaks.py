"""The checks can fail. Each test spoils one thing that a real table sent, and that passes as it was."""

import copy
from functools import cache

import pytest
from google.protobuf.wrappers_pb2 import BytesValue

from poque.archive.records import events_of
from poque.rules.games import named_game
from poque.v1.event_pb2 import Event
from poque.v1.play_pb2 import Receipt
from poque.v1.table_pb2 import ACTION_KIND_FOLD
from tests.fairness.room import SPECTATOR as SPECTATORS_VIEW
from tests.rules.playing import PERIOD_GAMES
from tests.secrecy.deal import PACK
from tests.secrecy.room import ProbedRoom
from tests.secrecy.search import Leak
from tests.secrecy.truth import SPECTATOR, Truth


class Sample:
    """A hand in which someone folds, and a copy of its first event of the wanted sort."""

    def __init__(self, name, is_wanted):
        for seed in range(2000):
            self.room = _played(name, seed)
            wanted = [event for event in self.room.events if is_wanted(event)]
            folds = any(event.acted.move.kind == ACTION_KIND_FOLD for event in self.room.events)
            if wanted and folds:
                break
        self.event, self.truth = copy.deepcopy(wanted[0]), _checked(self.room)
        [self.deal] = self.truth.deals.values()

    def folded_card(self):
        dealt = {dealt for _, dealt in self.deal.moments[-1].sights}
        return min(dealt - self.deal.ever_seen_by(SPECTATOR), key=lambda dealt: dealt.card)

    def hidden_card(self, viewer=SPECTATOR):
        """Another player's card of the last deal, which the viewer does not see before the end."""
        first = [moment for moment in self.deal.moments if moment.cause == PACK][-1]
        hidden = {dealt for _, dealt in first.sights} - first.seen_by(viewer)
        return min(hidden, key=lambda dealt: dealt.card)

    def is_caught(self, match):
        with pytest.raises(Leak, match=match):
            self.truth.check_stream([self.event], self.event.to_entry)


@cache
def _played(name, seed):
    room = ProbedRoom(seed)
    room.play(named_game(name, {"mishaps": 0.2} if name in PERIOD_GAMES else {}), 3)
    return room


_checked = cache(ProbedRoom.check)


def having(kind):
    return lambda event: event.HasField(kind)


def test_another_players_card_in_a_turn():
    sample = Sample("draw-1895", having("turn"))
    card = sample.hidden_card(sample.event.to_entry).card
    sample.event.turn.discarded.append(card)
    sample.is_caught(f"hidden {card}")


def test_a_mucked_hand():
    sample = Sample("limit-holdem", having("cards_mucked"))
    entry = sample.event.cards_mucked.entry
    cards = [dealt.card for dealt in sample.deal.ever_seen_by(entry) if dealt.entry == entry]
    sample.event.cards_shown.entry = entry
    sample.event.cards_shown.cards.extend(cards)
    sample.is_caught("hidden")


def test_the_river_on_the_flop():
    sample = Sample("limit-holdem", lambda event: len(event.hand_state.board) == 3)
    later = [event.board_dealt.cards[-1] for event in sample.room.events if event.HasField("board_dealt")]
    sample.event.hand_state.board.append(later[-1])
    sample.is_caught(f"hidden {later[-1]}")


def test_a_turn_sent_to_everyone_without_its_cards():
    sample = Sample("all-jacks", having("turn"))
    sample.event.to_entry = 0
    sample.event.turn.ClearField("cards")
    sample.is_caught("another's event")


@pytest.mark.parametrize("field", ["cards", "description"])
def test_a_card_in_a_mishap(field):
    sample = Sample("bluff", lambda event: event.mishap.kind == "faced-in-dealing")
    card = sample.hidden_card().card
    sample.event.MergeFrom(Event(mishap={field: [card] if field == "cards" else f"The next is {card}."}))
    sample.is_caught(f"hidden {card}")


def showing_of(view, entry):
    return next(player.showing for player in view.players if player.entry == entry)


def test_a_down_card_in_studs_showing():
    sample = Sample("modern-stud", lambda event: any(each.showing for each in event.hand_state.players))
    down = sample.hidden_card()
    showing_of(sample.event.hand_state, down.entry).append(down.card)
    sample.is_caught(f"hidden {down.card}")


def test_an_up_card_before_it_is_dealt():
    sample = Sample("modern-stud", lambda event: len(event.cards_dealt.cards) == 1)
    sample.event.number = next(filter(having("acted"), sample.room.events)).number
    sample.is_caught(f"hidden {sample.event.cards_dealt.cards[0]}")


def test_a_card_that_the_viewer_has_seen_in_anothers_hand():
    sample = Sample("bluff", having("turn"))
    turn, other = sample.event.turn, min(set(sample.deal.entries) - {sample.event.to_entry})
    showing_of(turn.hand, other).append(turn.cards[0])
    sample.is_caught(f"hidden {turn.cards[0]}")


@pytest.mark.parametrize(("name", "openers"), [("bluff", False), ("all-jacks", True)])
def test_cards_shown_before_the_last_action(name, openers):
    sample = Sample(name, lambda event: event.cards_shown.cards and event.cards_shown.openers == openers)
    events = events_of(sample.room.hands[0].record, None)
    last = max(at for at, event in enumerate(events) if event.HasField("acted"))
    events.insert(last, sample.event)
    with pytest.raises(Leak, match="before its time"):
        sample.truth.check_replay(events, SPECTATOR)

    sample.event.number = [*filter(having("acted"), sample.room.events)][-1].number - 1
    sample.is_caught("hidden")


def test_a_folded_hand_at_the_end():
    sample = Sample("bluff", having("cards_shown"))
    folded = sample.folded_card()
    sample.event.cards_shown.entry = folded.entry
    sample.event.cards_shown.cards[:] = [folded.card]
    sample.is_caught(f"hidden {folded.card}")


def test_a_seed_in_place_of_a_commitment():
    sample = Sample("bluff", having("pack_opened"))
    sample.event.pack_opened.commitment = sample.deal.history["_packs"][0]["seed"]
    sample.is_caught("seed")


def test_a_field_that_the_protos_lack():
    sample = Sample("bluff", having("acted"))
    sample.event.acted.MergeFromString(b"\xc0\x3e\x3b")
    sample.is_caught("proto lacks")


@pytest.mark.parametrize("sent", [Receipt(error={"message": "Qh is not yours."}), BytesValue(value=b"\x3b")])
def test_a_card_in_an_error_or_in_bytes(sent):
    with pytest.raises(Leak):
        Truth("", []).check_no_card(sent)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("??", "{card}"),
        ("opened = [", 'opened = ["0 {card} {salt}", '),
        ("covers = [", 'covers = ["{salt}", '),
        ("covers = [", 'seed = "{seed}", covers = ['),
        ("variant =", '_next = "{card}"\nvariant ='),
        ("variant =", "# {card}\nvariant ="),
    ],
)
def test_a_card_or_a_secret_in_an_export(old, new):
    sample = Sample("bluff", having("hand_ended"))
    card = sample.folded_card().card
    seed, salt = sample.deal.history["_packs"][0]["seed"], [*sample.deal.secrets()][-1]
    spoiled = sample.room.export(SPECTATORS_VIEW).replace(old, new.format(card=card, seed=seed, salt=salt), 1)
    with pytest.raises(Leak):
        sample.truth.check_export(spoiled, SPECTATOR)
