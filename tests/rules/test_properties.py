"""What holds in every hand of every game."""

import pickle
import random
import tomllib
from collections import Counter
from typing import get_args

import pytest

from poque.history.commentary import tell
from poque.history.replay import replay
from poque.history.write import ORGANISER, hand_table, to_toml
from poque.rules import events as ev
from poque.rules.actions import CALL, CHECK, DECLINE, FOLD, LOOK, STAND_PAT, Action, IllegalAction
from poque.rules.cards import NAMES, UNKNOWN, parse_cards
from poque.rules.games import GAMES, named_game
from poque.rules.views import cards_seen, discards_seen, origins, origins_seen_by, seen_by
from tests.rules.playing import play_out, random_action, random_game, random_hand, step

# Packs with no card to spare, and a clumsy dealer.
TIGHT = [
    named_game("twenty-card", {"form": "draw", "joker": True, "mishaps": 0.2}),
    named_game("stripped", {"joker": True, "mishaps": 0.2}),
    named_game("all-jacks", {"pack": "stripped", "joker": True, "mishaps": 0.2}),
]


def hands(seed, count):
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        yield (
            rng,
            random_hand(
                rng, TIGHT[number % 3] if number % 5 == 0 else random_game(rng, number - number // 5)
            ),
        )


def test_chips_and_cards_are_conserved_and_every_hand_ends(size):
    seen = Counter()
    for rng, hand in hands("conserved", size(2500, 25_000)):
        for _ in range(2000):
            assert sum(hand.stacks) + hand.pot == sum(hand.starting_stacks)
            assert min(hand.stacks) >= 0
            if hand.awaits == "nothing":
                break
            step(rng, hand)
            if hand.seats[0].cards:
                assert sorted(every_card(hand)) == sorted(hand.game.cards)
        assert hand.stage == "over"
        assert not any(set(seat.cards) & set(seat.discards) for seat in hand.seats)
        seen.update(event.kind if isinstance(event, ev.Mishap) else type(event) for event in hand.events)
    assert set(seen) == {*get_args(ev.Event), *get_args(ev.MishapKind)} - {ev.Mishap}


def every_card(hand):
    unserved = hand.draw.next_to_serve() if hand.stage == "draw" and not hand.draw.is_replacing() else None
    aside = [
        card
        for seat in hand.seats
        if seat.player == hand.opener or seat is unserved
        for card in seat.discards
    ]
    aside += hand.board
    return [card for seat in hand.still_in for card in seat.cards] + hand.stock.cards + hand.muck + aside


def test_every_offered_action_is_accepted_and_every_other_refused_with_nothing_changed(size):
    for rng, hand in hands("offered", size(250, 1500)):
        while hand.awaits != "nothing":
            offered, others = offered_and_others(hand)
            before = pickle.dumps(hand)
            for player in range(len(hand.seats)):
                for action in others if player == hand.turn else offered[:1] or [FOLD]:
                    with pytest.raises(IllegalAction) as refusal:
                        hand.act(player, action)
                    assert refusal.value.reason.isupper()
                    assert not set(refusal.value.message.replace(".", " ").split()) & set(NAMES)
            assert pickle.dumps(hand) == before
            if hand.turn is not None:
                assert hand.options().on_timeout() in offered
            for action in offered:
                pickle.loads(before).act(hand.turn, action)
            step(rng, hand)


def offered_and_others(hand):
    if hand.turn is None:
        return [], []
    options, held = hand.options(), hand.seats[hand.turn].cards
    least, most = options.least_to, options.most_to
    allowed = {
        FOLD: options.fold,
        CHECK: options.check,
        CALL: options.call,
        LOOK: options.look,
        DECLINE: options.look,
        STAND_PAT: options.discard,
        Action("discard", cards=tuple(held)): options.discard,
        Action("discard", cards=(*held[:1], min(hand.game.cards - set(held)))): False,
        Action("discard", cards=(UNKNOWN,)): False,
    }
    if held:
        allowed[Action("discard", cards=(held[0], held[0]))] = False
    seat = hand.seats[hand.turn]
    for to in (-1, 0, hand.price, hand.price + 1, least - 1, least, most, most + 1, seat.bet + seat.stack):
        allowed[Action("raise", to)] = least and least <= to <= most
    return [a for a, may in allowed.items() if may], [a for a, may in allowed.items() if not may]


def test_no_viewer_is_shown_a_hidden_card(size):
    for rng, hand in hands("views", size(400, 3000)):
        viewers = [None, rng.randrange(len(hand.seats))]
        while hand.awaits != "nothing":
            step(rng, hand)
            for viewer in viewers:
                known = entitled(hand, viewer)
                for seat in hand.seats:
                    seen = {*cards_seen(seat, viewer), *discards_seen(seat, viewer)} - {UNKNOWN}
                    assert {(seat.player, card) for card in seen} <= known
                    assert seat.player != viewer or list(cards_seen(seat, viewer)) == seat.cards
        for viewer in viewers:
            known = entitled(hand, viewer)
            for event in hand.events:
                seen = seen_by(event, viewer)
                assert {(seen.player, c) for c in getattr(seen, "cards", ()) if c != UNKNOWN} <= known
            assert {(origin.player, origin.card) for origin in origins_seen_by(hand.stock, viewer)} == known
            lines = [line.split() for line in hand_table(hand, viewer)["actions"]]
            written = [line[-1] for line in lines if len(line) > 2 and line[1] != "cbr"]
            assert set(parse_cards("".join(written))) <= {card for _, card in known} | {UNKNOWN}


# From the rulebook: which of a player's cards are dealt face up, counting from 0.
FACE_UP = {"stud": range(1, 5), "seven-stud": range(2, 6)}


def entitled(hand, viewer):
    """(holder, card) for the viewer's own cards, up cards, the board, and what a mishap or the end showed."""
    known, dealt = set(), Counter()
    for event in hand.events:
        cards = ()
        if isinstance(event, ev.DealBegan):
            dealt.clear()
        elif isinstance(event, ev.Tabled | ev.Shown | ev.OpenersShown | ev.Mishap | ev.BoardDealt) or (
            isinstance(event, ev.Dealt | ev.Looked) and event.player == viewer
        ):
            cards = event.cards
        elif isinstance(event, ev.Dealt):
            places = enumerate(event.cards, dealt[event.player])
            cards = [card for place, card in places if place in FACE_UP.get(hand.game.form, ())]
            dealt[event.player] += len(event.cards)
        known |= {(event.player, card) for card in cards}
    return known


def test_a_written_hand_replays_to_the_same_result_for_every_viewer(size):
    for rng, hand in hands("written", size(1500, 10_000)):
        play_out(rng, hand)
        for viewer in (ORGANISER, None, rng.randrange(len(hand.seats))):
            table = hand_table(hand, viewer)
            again = replay(tomllib.loads(to_toml(None, table)) if viewer == ORGANISER else table)
            assert again.stacks == hand.stacks
            assert list(tell(again, [seat.name for seat in hand.seats]))
            if viewer == ORGANISER:
                assert hand_table(again, viewer) == table


def test_the_hands_hold_every_game():
    assert {hand.game.name for _, hand in hands("offered", 250)} == set(GAMES)


def test_every_card_dealt_has_its_own_place_in_a_pack(size):
    for rng, hand in hands("origins", size(300, 3000)):
        found = [origin for event in play_out(rng, hand).events for origin in origins(hand.stock, event)]
        packs = hand.stock.packs
        assert all(packs[o.pack].order[o.position] == o.card in packs[o.pack].pile for o in found)
        assert len({(origin.pack, origin.position) for origin in found}) == len(found)


def test_a_pickled_hand_plays_on_alike():
    for rng, hand in hands("pickled", 40):
        while hand.awaits == "cards":
            step(rng, hand)
        if hand.turn is not None:
            hand.act(hand.turn, random_action(rng, hand))
        copy = pickle.loads(pickle.dumps(hand))
        assert play_out(random.Random(1), copy).events == play_out(random.Random(1), hand).events
