"""A finished hand as a PHH table, for one viewer."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date, time
from typing import Any, Final, Literal, TypeAlias

from poque.history.faults import Fault, write_fault
from poque.history.forced_bets import lists_of
from poque.rules import events as ev
from poque.rules.cards import spell
from poque.rules.hand import Hand
from poque.rules.stakes import OPENINGS_WITH_BLINDS
from poque.rules.views import seen_by

ORGANISER: Final = "organiser"
# A player's index, None for a spectator, or the organiser, who sees every card.
Viewer: TypeAlias = int | Literal["organiser"] | None


_VERBS = {"fold": "f", "check": "cc", "pass": "cc", "call": "cc", "bring-in": "pb"}


def hand_table(
    hand: Hand, viewer: Viewer, extra: Mapping[str, Any] | None = None, faults: Sequence[Fault] = ()
) -> dict[str, Any]:
    """`extra` adds fields, such as `players` and the proofs."""
    game, stakes, code = hand.game, hand.stakes, hand.variant.phh_code
    overrides = game.overrides
    table: dict[str, Any] = {"variant": code if code and "limit" not in overrides else game.name}
    if overrides:
        table["_rules"] = overrides
    if code:
        table["ante_trimming_status"] = not hand.forced.antes_are_dead
    table["antes"], blinds = lists_of(game, hand.forced)
    if game.opening in OPENINGS_WITH_BLINDS:
        table["blinds_or_straddles"] = blinds
    if stakes.bring_in:
        table["bring_in"] = stakes.bring_in
    if game.limit == "fixed":
        table |= {"small_bet": stakes.min_bet, "big_bet": stakes.big_bet}
    else:
        table["min_bet"] = stakes.min_bet
    if game.limit == "spread":
        table["_limit"] = stakes.limit
    table["starting_stacks"] = list(hand.starting_stacks)
    events = hand.events if viewer == ORGANISER else [seen_by(event, viewer) for event in hand.events]
    fields, lines = _action_fields(_discards_first(events) if code else events)
    table |= fields
    if faults:
        table["_faults"] = [
            write_fault(each, lines[id(events[each.event])], with_reason=viewer in (ORGANISER, each.player))
            for each in faults
        ]
    table["finishing_stacks"] = hand.stacks
    return table | dict(extra or {})


def _discards_first(events: list[ev.Event]) -> list[ev.Event]:
    """Standard PHH has all of a draw's discards before its new cards."""
    ordered: list[ev.Event] = []
    place = 0
    for event in events:
        if isinstance(event, ev.Discarded):
            ordered.insert(place, event)
            place += 1
        else:
            ordered.append(event)
            place = len(ordered) if isinstance(event, ev.DrawBegan) else place
    return ordered


def _action_fields(events: list[ev.Event]) -> tuple[dict[str, Any], dict[int, int]]:
    """With the count of lines up to each event, by its identity, since equal events are common."""
    actions: list[str] = []
    lines: dict[int, int] = {}
    mishaps: list[dict[str, Any]] = []
    fields: dict[str, Any] = {"actions": actions}
    discarded_at = 0
    previous: ev.Event | None = None
    for event in events:
        match event:
            case ev.Acted(player, deed, _, bet):
                actions.append(f"p{player + 1} {_VERBS.get(deed, f'cbr {bet}')}")
            case ev.Dealt(player, cards):
                # A reshuffle can split one player's draw, which is still one line.
                if discarded_at and isinstance(previous, ev.Dealt) and previous.player == player:
                    actions[-1] += spell(cards)
                else:
                    actions.append(f"d dh p{player + 1} {spell(cards)}")
            case ev.BoardDealt(cards):
                actions.append(f"d db {spell(cards)}")
            case ev.Discarded(player, cards):
                actions.append(f"p{player + 1} sd {spell(cards)}".rstrip())
                discarded_at = len(actions)
            case ev.Tabled(player, cards) | ev.Shown(player, cards):
                if (line := f"p{player + 1} sm {spell(cards)}") not in actions:
                    actions.append(line)
            case ev.Mucked(player):
                actions.append(f"p{player + 1} sm")
            case ev.OpenersShown(_, cards):
                fields["_openers"] = spell(cards)
            case ev.Mishap("exposed-in-draw", _, cards) if mishaps and mishaps[-1]["after"] == discarded_at:
                mishaps[-1]["cards"] += spell(cards)
            case ev.Mishap():
                mishaps.append(_mishap(event, discarded_at or len(actions)))
            case ev.Looked(player, cards):
                mishaps[-1]["looked"] = spell(cards)
                actions.append(f"p{player + 1} f")
            case ev.Reshuffled():
                continue
        previous, lines[id(event)] = event, len(actions)
    return fields | {"_mishaps": mishaps} if mishaps else fields, lines


def _mishap(event: ev.Mishap, after: int) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": event.kind, "after": after}
    if event.player is not None:
        record["player"] = f"p{event.player + 1}"
    if event.cards:
        record["cards"] = spell(event.cards)
    return record


def to_toml(header: str | int | None, table: Mapping[str, Any]) -> str:
    """One hand of a .phhs file, or with no header a whole .phh file. Fields that are None are left out."""
    lines = [f"{_key(key)} = {_value(value)}\n" for key, value in table.items() if value is not None]
    return "".join(lines if header is None else [f"[{_key(str(header))}]\n", *lines, "\n"])


_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, str):
        # JSON's escapes are TOML's too, but JSON leaves DEL bare.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, Mapping):
        pairs = [f"{_key(key)} = {_value(item)}" for key, item in value.items() if item is not None]
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, date | time):
        return value.isoformat()
    raise TypeError(f"TOML has no form for a {type(value).__name__}.")
