"""Searches what a viewer was sent for cards that he may not see. It shares no code with the views."""

import re
import tomllib
from collections import defaultdict

CARD = re.compile(r"[2-9TEWJQKA][cdhs]|Xx")
_CARDS = re.compile(rf"\b(?:{CARD.pattern})+\b")


def cards_in(text):
    return {card for run in _CARDS.findall(text) for card in CARD.findall(run)}


def hands_of(phhs):
    return {(hand["table"], hand["hand"]): hand for hand in tomllib.loads(phhs).values()}


def dealt_to(hand, name):
    """Every card that the organiser's history gives to this player."""
    if name not in hand["players"]:
        return set()
    player = hand["players"].index(name) + 1
    dealt = [line.split("#")[0] for line in hand["actions"] if line.startswith(f"d dh p{player} ")]
    looked = [
        each.get("looked", "") for each in hand.get("_mishaps", []) if each.get("player") == f"p{player}"
    ]
    return cards_in(" ".join(dealt + looked))


def check_stream(events, name, truth):
    """Fails on a card told before the rules let the viewer see it. Returns what he saw, by table and hand."""
    seen, number, ending, folded = defaultdict(set), {}, set(), defaultdict(set)
    for event in events:
        kind = event.WhichOneof("kind")
        if kind == "hand_began":
            number[event.table] = event.hand_began.number
        elif kind == "table_state":
            number[event.table] = event.table_state.hand.number
        key = (event.table, number.get(event.table))
        if key not in truth:
            assert not cards_in(str(event)), event
            continue
        hand, known = truth[key], seen[key]
        is_stud, has_mishaps = "stud" in hand["variant"], "mishaps" in hand.get("_rules", {})

        if kind == "cards_received":
            assert set(event.cards_received.cards) <= dealt_to(hand, name)
            known.update(event.cards_received.cards)
        elif kind == "cards_dealt":
            cards = list(event.cards_dealt.cards)
            face_up = {card for card in (cards[-1:] if is_stud else []) if card != "??"}
            # A card faced in dealing is told as a mishap a moment later.
            fumbled = set(cards) & cards_in(str(hand.get("_mishaps", "")))
            known |= face_up | fumbled
        elif kind == "table_state":
            # He came to the table in mid-hand, and sees what is lying face up.
            showing = {card for player in event.table_state.hand.players for card in player.showing}
            assert is_stud or has_mishaps or not showing
            known |= showing | set(event.table_state.cards) & dealt_to(hand, name)
        elif kind == "mishap":
            assert has_mishaps
            known.update(event.mishap.cards)
        elif kind == "deal_passed":
            folded[key].clear()
        elif kind == "acted":
            assert key not in ending, "cards were shown before the last action"
            if event.acted.move.kind == 1:
                folded[key].add(event.acted.move.entry)
        elif kind == "cards_shown":
            shown = event.cards_shown
            was_called = len(hand["players"]) - len(folded[key]) >= 2
            assert shown.openers or (was_called and shown.entry not in folded[key])
            ending.add(key)
            known.update(shown.cards)
        assert cards_in(str(event)) <= known, event
    return seen
