"""The fields of a written hand, checked against the rules."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from poque.errors import BadInput, nearest
from poque.rules.cards import Card, parse_cards
from poque.rules.events import MishapKind
from poque.rules.games import Game, named_game
from poque.rules.opening import why_not_straddle
from poque.rules.stakes import MOST_CHIPS, Stakes

Table = Mapping[str, Any]


class WrittenMishap(NamedTuple):
    kind: MishapKind
    after: int  # so many actions; in the draw, the last of them is the player's discard
    player: int | None
    cards: tuple[Card, ...]
    looked: tuple[Card, ...] | None


class Fields(NamedTuple):
    game: Game
    stakes: Stakes
    stacks: list[int]
    straddle: bool
    actions: list[object]
    finishing_stacks: list[int] | None
    mishaps: list[WrittenMishap]


def read_fields(table: Table) -> Fields:
    """Raises BadInput. Fields that the game has no use for are ignored."""
    game = named_game(_field(table, "variant", str, "a game's name"), _rules(table))
    stacks = _amounts(table, "starting_stacks")
    players = len(stacks)
    game.check_seats(players)
    if 0 in stacks:
        raise BadInput("Every one of the starting_stacks must be at least 1.")
    antes = _amounts(table, "antes", players) if "antes" in table else [0]
    if len(set(antes)) > 1:
        raise BadInput(f"The antes must be equal, not {antes}.")
    has_blinds = game.opening in ("age", "blinds") or "blinds_or_straddles" in table
    blind, second, *others = _amounts(table, "blinds_or_straddles", players) if has_blinds else [0, 0]
    if any(others):
        raise BadInput("Only p1 and p2 can have blinds_or_straddles.")
    stakes = Stakes(
        ante=antes[0],
        blind=blind,
        big_blind=0 if game.opening == "age" else second,
        min_bet=_amount(table, "small_bet" if game.limit == "fixed" else "min_bet"),
        big_bet=_amount(table, "big_bet") if game.limit == "fixed" else 0,
        limit=_amount(table, "_limit") if game.limit == "spread" else 0,
    )
    stakes.check_one_hand(game)
    straddle = game.opening == "age" and second > 0
    if straddle and (why_not := why_not_straddle(game, stakes, players, blind, stacks[1] - stakes.ante)):
        raise BadInput(f"p2 may not straddle: {why_not}.")
    if straddle and second != 2 * blind:
        raise BadInput(f"A straddle is twice the blind: {2 * blind}, not {second}.")
    actions = _field(table, "actions", list, "a list")
    finishing = _amounts(table, "finishing_stacks", players) if "finishing_stacks" in table else None
    return Fields(game, stakes, stacks, straddle, actions, finishing, _mishaps(table, game, players))


def _rules(table: Table) -> Table:
    rules: Table = _field(table, "_rules", dict, "a table of settings") if "_rules" in table else {}
    return rules


def _field(table: Table, key: str, kind: type, in_words: str) -> Any:
    if key not in table:
        alike = [other for other in table if repr(key) in nearest(other, [key]) and other not in _KNOWN]
        raise BadInput(f"The field {key} is missing." + (f" Is {alike[0]!r} meant for it?" if alike else ""))
    if not isinstance(table[key], kind):
        raise BadInput(f"{key} must be {in_words}, not {table[key]!r:.40}.")
    return table[key]


_KNOWN = (
    *("variant", "antes", "blinds_or_straddles", "min_bet", "small_bet", "big_bet", "_limit"),
    *("starting_stacks", "actions", "finishing_stacks"),
)


def _chips(key: str, value: object) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value <= MOST_CHIPS:
        raise BadInput(f"{key} takes whole numbers of chips, not {value!r:.40}.")
    return value


def _amount(table: Table, key: str) -> int:
    return _chips(key, _field(table, key, object, "a number"))


def _amounts(table: Table, key: str, players: int | None = None) -> list[int]:
    amounts = [_chips(key, value) for value in _field(table, key, list, "a list with an amount a player")]
    if players is not None and len(amounts) != players:
        raise BadInput(f"{key} has {len(amounts)} amounts, but there are {players} players.")
    return amounts


def _mishaps(table: Table, game: Game, players: int) -> list[WrittenMishap]:
    records = _field(table, "_mishaps", list, "a list of tables") if "_mishaps" in table else []
    if records and not game.mishaps:
        raise BadInput("There are _mishaps, but the game's setting mishaps is 0.")
    return [_mishap(record, players) for record in records]


def _mishap(record: object, players: int) -> WrittenMishap:
    if not isinstance(record, dict):
        raise BadInput("_mishaps must be a list of tables.")
    kind = _field(record, "kind", str, "a kind of mishap")
    if kind not in get_args(MishapKind):
        raise BadInput(f"There is no mishap {kind!r:.40}.{nearest(kind, get_args(MishapKind))}")
    seats = [f"p{player + 1}" for player in range(players)]
    if "player" in record and record["player"] not in seats:
        raise BadInput(f"A mishap names {record['player']!r:.40}, who is not at the table.")
    cards, looked = (
        tuple(parse_cards(_field(record, key, str, "cards"))) if key in record else None
        for key in ("cards", "looked")
    )
    player = seats.index(record["player"]) if "player" in record else None
    return WrittenMishap(kind, _amount(record, "after"), player, cards or (), looked)
