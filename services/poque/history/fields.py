"""The fields of a written hand, checked against the rules."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from poque.errors import BadInput, nearest
from poque.history.amounts import WHOLE, Unit, unit_of_amounts
from poque.history.forced_bets import as_listed, by_our_rules
from poque.rules.cards import Card, parse_cards
from poque.rules.events import MishapKind
from poque.rules.game_table import VARIANTS
from poque.rules.games import Game, named_game
from poque.rules.opening import ForcedBets
from poque.rules.stakes import OPENINGS_WITH_BLINDS, Stakes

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
    forced: ForcedBets
    actions: list[object]
    finishing_stacks: list[int] | None
    mishaps: list[WrittenMishap]
    unit: Unit
    from_elsewhere: bool  # its variant is a PHH code, so any room may have written it


def read_fields(table: Table) -> Fields:
    """Raises BadInput. Fields that the game has no use for are ignored."""
    variant, unit = _field(table, "variant", str, "a game's name"), unit_of(table)
    coded = _game_of_code(variant)
    game = named_game(coded or variant, _rules(table))

    def amount(key: str) -> int:
        return unit.read(key, _field(table, key, object, "a number"))

    stacks = _amounts(table, "starting_stacks", unit)
    players = len(stacks)
    game.check_seats(players)
    if 0 in stacks:
        raise BadInput("Every one of the starting_stacks must be at least 1.")
    antes = _amounts(table, "antes", unit, players) if "antes" in table else [0] * players
    has_blinds = game.opening in OPENINGS_WITH_BLINDS or "blinds_or_straddles" in table
    blinds = _amounts(table, "blinds_or_straddles", unit, players) if has_blinds else [0] * players
    stakes = Stakes(
        min_bet=amount("small_bet" if game.limit == "fixed" else "min_bet"),
        big_bet=amount("big_bet") if game.limit == "fixed" else 0,
        limit=amount("_limit") if game.limit == "spread" else 0,
        bring_in=amount("bring_in") if game.opening == "bring-in" else 0,
    )
    if coded and not (stakes.bring_in and any(blinds)):
        stakes.check_bets(game)
        forced = as_listed(game, antes, blinds, antes_are_dead=table.get("ante_trimming_status") is not True)
    else:
        game, stakes, forced = by_our_rules(game, stakes, stacks, antes, blinds)
    actions = _field(table, "actions", list, "a list")
    finishing = _amounts(table, "finishing_stacks", unit, players) if "finishing_stacks" in table else None
    mishaps = _mishaps(table, game, players)
    return Fields(game, stakes, stacks, forced, actions, finishing, mishaps, unit, coded is not None)


def unit_of(table: Table) -> Unit:
    return unit_of_amounts(table) if _game_of_code(str(table.get("variant"))) else WHOLE


def _game_of_code(variant: str) -> str | None:
    code = variant.strip().upper()
    return next((name for name, row in VARIANTS.items() if code and row.phh_code == code), None)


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
    *("bring_in", "starting_stacks", "actions", "finishing_stacks"),
)


def _amounts(table: Table, key: str, unit: Unit, players: int | None = None) -> list[int]:
    amounts = [unit.read(key, value) for value in _field(table, key, list, "a list with an amount a player")]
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
    return WrittenMishap(
        kind, WHOLE.read("after", _field(record, "after", object, "a number")), player, cards or (), looked
    )
