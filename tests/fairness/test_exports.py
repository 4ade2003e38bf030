"""Exports of hands that the real table played: honest ones pass, altered ones fail, and none leaks a card."""

import copy
import random
import re
from collections import Counter
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poque.archive.records import events_of, history_of, play_again, promises_of
from poque.fairness.pack import LUCK_PLACE, SealedPack, places_after, seed_of
from poque.fairness.proof import Unproved, read_proofs, write_proof
from poque.fairness.report import check_export
from poque.fairness.verify import verify_hand
from poque.history.read import parse_hands
from poque.history.write import hand_table
from poque.rules import events as ev
from poque.rules.cards import NAMES
from poque.rules.games import GAMES, named_game
from poque.rules.stock import Stock
from poque.rules.views import origins
from poque.wire.hand import action_from_proto, hand_from_order
from tests.fairness.room import ORGANISER, SPECTATOR, Room, player, varied_room

CARD = re.compile(r"[2-9TEWJQKA][cdhs]|Xx")


@pytest.fixture
def room(size):
    return varied_room(size(225, 750))


def hand_of(record):
    return play_again(record).hand


def readers_of(hand, rng):
    return [ORGANISER, SPECTATOR, player(rng.choice(hand.entries))]


def sealed(record, pack):
    return SealedPack(seed_of(b"s" * 32, record.tournament_id, record.table, pack.number))


def test_the_sample_holds_every_form_and_every_mishap(room):
    hands = [hand_of(played.record) for played in room.hands]
    events = [event for hand in hands for event in hand.events]
    assert {hand.game.form for hand in hands} == {game.form for game in GAMES.values()}
    assert {event.kind for event in events if isinstance(event, ev.Mishap)} == set(get_args(ev.MishapKind))
    assert {type(event) for event in events} == set(get_args(ev.Event))
    stocks = [play_again(played.record) for played in room.hands]
    assert any(sum(pack.is_reshuffle for pack in stock.packs) > 1 for stock in stocks)
    assert any(len(pack.cuts) > 1 for played in room.hands for pack in played.record.packs)


@pytest.mark.parametrize("reader", [ORGANISER, SPECTATOR, player(1), player(6)])
def test_an_honest_export_passes(room, reader):
    report = check_export(parse_hands(room.export(reader)))
    assert report.failures == []
    assert report.hands == len(room.hands)
    assert report.audited == (report.hands if reader == ORGANISER else 0)
    assert report.cards > report.hands
    assert (report.reshuffled_cards == 0) == (reader == ORGANISER)


@pytest.mark.parametrize("name", ["all-jacks", "draw-1895", "stud-1864"])
def test_a_mishap_of_the_deal_is_proved_when_everyone_is_all_in_before_it(name):
    room = Room(7)
    for _ in range(120):
        room.play(named_game(name, {"mishaps": 0.2}), 2, short=1.0, most_short=2)
    for reader in (ORGANISER, SPECTATOR):
        assert check_export(parse_hands(room.export(reader))).failures == []


def sightings(played, entry):
    """(deal, whose, card) for each card that the entry's stream told him of, or that he picked up."""
    seen, deal = set(), 1
    for event in played.told(entry):
        deal += event.HasField("deal_passed")
        for told in (event.cards_dealt, event.cards_shown, event.mishap):
            seen |= {(deal, told.entry, card) for card in told.cards}
        seen |= {(deal, entry, card) for card in event.cards_received.cards}
        seen |= {(deal, None, card) for card in event.board_dealt.cards}
    for event in hand_of(played.record).events:
        if isinstance(event, ev.Looked) and played.entries[event.player] == entry:
            seen |= {(deal, entry, NAMES[card]) for card in event.cards}
    return seen


def test_a_viewers_export_holds_no_card_that_he_did_not_see(room):
    rng = random.Random(3)
    for played in room.hands:
        stock, deal, deal_of_pack = play_again(played.record), 0, {}
        hand, entries = stock.hand, dict(enumerate(played.entries))
        for event in hand.events:
            deal = event.number if isinstance(event, ev.DealBegan) else deal
            deal_of_pack[getattr(event, "pack", None)] = deal
        owner = {
            (each.pack, each.card): entries.get(each.player)
            for event in hand.events
            for each in origins(stock, event)
        }
        for entry in (0, rng.choice(played.entries)):
            seen = sightings(played, entry)
            written = room.written(player(entry) if entry else SPECTATOR, played)
            for number, proof in enumerate(read_proofs(written)):
                assert proof.seed is None
                for place, card, _ in proof.opening.leaves:
                    if place != LUCK_PLACE and card in hand.game.cards:
                        whose = owner[number, card]
                        assert (deal_of_pack[number], whose, NAMES[card]) in seen
            named = [
                (int(p), cards) for p, cards in re.findall(r"p(\d+) (?:s. )?(\S+)'", str(written["actions"]))
            ]
            for p, cards in named:
                for card in CARD.findall(cards):
                    assert any(sighting[1:] == (played.entries[p - 1], card) for sighting in seen)
            others = f"{written.get('_openers')} {written.get('_mishaps')}"
            assert set(CARD.findall(others)) <= {card for _, _, card in seen}


def test_a_replay_tells_what_the_stream_told(room):
    def story(events):
        skipped = ("turn", "turn_began", "hand_state", "table_state", "seating_changed")
        told = [
            copy.copy(e)
            for e in events
            if e.WhichOneof("kind") not in (*skipped, "pack_committed", "cut_made")
        ]
        for event in told:
            event.number = 0
            if event.HasField("acted"):
                event.acted.turn_id = ""
        return told

    for played in room.hands[::4]:
        assert story(events_of(played.record, None)) == story(played.told(0))
        assert story(events_of(played.record, 1)) == story(played.told(played.entries[1]))
        assert story(events_of(played.record, "organiser")) == story(played.events)
        kinds = [event.WhichOneof("kind") for event in events_of(played.record, None)]
        assert kinds[0] == "table_state"
        assert kinds.count("hand_state") > len(played.record.actions)


def swap(written, card, other):
    """Throughout the story, so that it is still a legal one more often than not."""
    exchange = {card: other, other: card}

    def swapped(text):
        return CARD.sub(lambda match: exchange.get(match[0], match[0]), text)

    written["actions"] = [swapped(line) for line in written["actions"]]
    if "_openers" in written:
        written["_openers"] = swapped(written["_openers"])
    for mishap in written.get("_mishaps", ()):
        mishap.update({key: swapped(mishap[key]) for key in ("cards", "looked") if key in mishap})
    del written["finishing_stacks"]


def test_an_altered_card_fails(room):
    rng, reasons = random.Random(4), Counter()
    for played in room.hands:
        pack = [NAMES[card] for card in sorted(hand_of(played.record).game.cards)]
        for reader in readers_of(played, rng):
            written = room.written(reader, played)
            named = f"{written['actions']} {written.get('_openers')} {written.get('_mishaps')}"
            if cards := CARD.findall(named):
                card = rng.choice(cards)
                # Two cards of one shown hand, exchanged, leave it the same hand.
                shown = [line for line in written["actions"] if " sm " in line and card in line]
                beside = f"{card} {shown} {written.get('_openers')}"
                swap(written, card, rng.choice([other for other in pack if other not in beside]))
                with pytest.raises(Unproved) as failure:
                    verify_hand(written)
                reasons["rules" if "breaks the rules" in str(failure.value) else "proof"] += 1
    assert reasons["proof"] > 5 * reasons["rules"]


def flip(digits):
    return f"{int(digits[0], 16) ^ 1:x}{digits[1:]}"


def alter_cut(pack):
    pack["cuts"] = [{**cut, "text": "other"} for cut in pack.get("cuts", [{"entry": 1}])]


def drop_or_add_cut(pack):
    pack["cuts"] = pack["cuts"][1:] if "cuts" in pack else [{"entry": 2, "text": "late"}]


def alter_commitment(pack):
    pack["commitment"] = flip(pack["commitment"])


@pytest.mark.parametrize("alter", [alter_cut, drop_or_add_cut, alter_commitment])
def test_an_altered_cut_or_commitment_fails(room, alter):
    for played in room.hands[::4]:
        packs = play_again(played.record).packs
        last_deal = max(number for number, pack in enumerate(packs) if not pack.is_reshuffle)
        for reader in (ORGANISER, player(played.entries[0])):
            written = room.written(reader, played)
            alter(written["_packs"][last_deal])
            with pytest.raises(Unproved):
                verify_hand(written)


def test_a_pack_too_many_or_too_few_fails(room):
    spare = room.hands[-1]
    for played in room.hands[:-1:4]:
        for reader in (ORGANISER, player(played.entries[0])):
            written = room.written(reader, played)
            packs = written["_packs"]
            with pytest.raises(Unproved):
                verify_hand({**written, "_packs": packs[1:]})
            if reader == ORGANISER or not play_again(played.record).packs[-1].is_reshuffle:
                with pytest.raises(Unproved):
                    verify_hand({**written, "_packs": packs + room.written(reader, spare)["_packs"][:1]})


def dealt_crookedly(played, viewer, change):
    """The history of a hand whose dealer changes the first pack as he deals."""
    record, hand = played.record, hand_from_order(played.record.order)
    stock = Stock(hand)
    stock.take_pack(*change(bytearray(record.packs[0].order), record.packs[0].luck))
    while hand.turn is not None:
        hand.act(hand.turn, action_from_proto(record.actions[hand.actions]))
        stock.deal()
    if hand.awaits == "showdown":
        hand.settle_in_process()
    return history_of(record, hand, viewer, [], "Crooked")


def opening(played, cards, *, luck=False):
    (pack, *_), (promise, *_) = played.record.packs, promises_of(played.record)
    place_of = places_after(promise.commitment, promise.cuts)
    places = [place_of[pack.order.index(card)] for card in cards] + [LUCK_PLACE] * luck
    return [write_proof(promise._replace(opening=sealed(played.record, pack).open(places)))]


def test_true_leaves_do_not_excuse_a_card_dealt_from_the_bottom():
    played = Room(cutting=1).play(GAMES["bluff"], 3)
    written = dealt_crookedly(played, 0, lambda order, luck: (order[::-1], luck))
    written["_packs"] = opening(played, range(61))
    with pytest.raises(Unproved, match=r"p1 is dealt .., but card 1 of pack 1 is"):
        verify_hand(written)


def test_a_dealer_cannot_shift_the_pack_by_hiding_a_card_that_the_game_skips():
    played = Room().play(GAMES["twenty-card"], 2)
    hand = hand_of(played.record)
    skipped = [card for card in played.record.packs[0].order if card not in hand.game.cards]
    written = history_of(played.record, hand, 0, [], "Crooked")
    written["_packs"] = opening(played, [*hand.game.cards, *skipped])
    verify_hand(written)
    written["_packs"] = opening(played, [*hand.game.cards, *skipped[1:]])
    with pytest.raises(Unproved, match="Not every card that the game skips"):
        verify_hand(written)


def test_a_player_cannot_be_shown_with_cards_that_were_dealt_to_another():
    room = Room()
    while "sm" not in str((written := room.written(SPECTATOR, room.play(GAMES["bluff"], 2)))["actions"]):
        pass
    first, second = (line.split()[-1] for line in written["actions"][-2:])
    written["actions"][-2:] = [f"p1 sm {second}", f"p2 sm {first}"]
    del written["finishing_stacks"]
    with pytest.raises(Unproved, match="does not show that p1 was dealt"):
        verify_hand(written)


def test_a_hand_cannot_be_shown_as_it_was_before_the_draw():
    room = Room()
    while True:
        played = room.play(GAMES["modern-draw"], 2)
        hand = hand_of(played.record)
        if hand.seats[0].drew and len(hand.still_in) == 2:
            break
    written = hand_table(hand, None, {"_packs": opening(played, range(61))})
    verify_hand(written)
    dealt = next(event.cards for event in hand.events if isinstance(event, ev.Dealt))
    written["actions"][-2] = f"p1 sm {''.join(NAMES[card] for card in dealt)}"
    del written["finishing_stacks"]
    with pytest.raises(Unproved, match="without the cards that they drew"):
        verify_hand(written)


def test_a_mishap_cannot_be_left_out_or_made_up(room):
    checked = Counter()
    for played in room.hands:
        for reader in (ORGANISER, SPECTATOR) if played.record.order.game.mishaps else ():
            written = room.written(reader, played)
            if mishaps := written.get("_mishaps"):
                checked[mishaps.pop()["kind"]] += 1
            else:
                after = len(played.entries)
                written["_mishaps"] = [{"kind": "extra-to-one", "after": after, "player": "p1"}]
                checked["made up"] += 1
            with pytest.raises(Unproved):
                verify_hand(written)
    assert len(checked) > 5


def test_the_order_of_a_reshuffled_pack_is_checked():
    room, game = Room(), named_game("draw-1895", {"pack": "stripped"})
    while True:
        played = room.play(game)
        events = hand_of(played.record).events
        drawn = [e for e in events if isinstance(e, ev.Dealt) and e.pack == 1 and len(e.cards) > 1]
        if drawn:
            break
    for reader in (player(played.entries[drawn[0].player]), ORGANISER):
        written = room.written(reader, played)
        first, second = (NAMES[card] for card in drawn[0].cards[:2])
        line = max(
            n for n, text in enumerate(written["actions"]) if text[0] == "d" and first + second in text
        )
        written["actions"][line] = written["actions"][line].replace(first + second, second + first)
        with pytest.raises(Unproved, match=r"not next in the reshuffled pack|but the pack gives"):
            verify_hand(written)


def test_one_pack_cannot_serve_two_hands():
    room = Room()
    text = room.export(SPECTATOR, [room.play(GAMES["bluff"])])
    report = check_export(parse_hands(text + text.replace("[1-1]", "[1-2]")))
    assert report.failures == [("1-2", "Pack 1 was dealt before, in hand 1-1.")]


def test_a_hand_whose_secret_is_lost_is_exported_and_fails():
    room = Room()
    played = room.play(GAMES["bluff"])
    room.dealer = Room(secret=b"another").dealer
    with pytest.raises(Unproved, match="gave no proof"):
        verify_hand(room.written(ORGANISER, played))


@pytest.fixture(scope="module")
def cut_hand():
    room = Room(cutting=1)
    played = room.play(GAMES["bluff"], 2)
    return room.written(player(played.entries[0]), played)


ANYTHING = st.recursive(
    st.integers() | st.text(max_size=5) | st.booleans() | st.sampled_from(["00" * 32, f"61 As {'0' * 32}"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["entry", "text"]), inner),
    max_leaves=4,
)


@settings(max_examples=60)
@given(st.sampled_from(["commitment", "cuts", "opened", "covers", "luck", "seed"]), ANYTHING, st.booleans())
def test_a_malformed_proof_fails_with_a_reason(cut_hand, key, value, whole):
    packs = value if whole else [{**cut_hand["_packs"][0], key: value}]
    with pytest.raises(Unproved):
        verify_hand({**cut_hand, "_packs": packs})


def test_the_mean_record_of_the_named_games_is_under_a_kilobyte():
    """A record is in Redis only until the archive takes it. Each new deal of a jack pot makes it longer."""
    room = Room(cutting=0)
    sizes = [room.play(game, game.default_seats).record.ByteSize() for game in [*GAMES.values()] * 4]
    assert sum(sizes) / len(sizes) < 1000
