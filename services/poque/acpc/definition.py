"""The ACPC's definitions of a game: that of a league, that in an agent's file, and whether they agree."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from poque.errors import BadInput, nearest
from poque.inputs.text import MEGABYTE, LineError, as_typed, read_text
from poque.rules.game_table import HIGH, RANKINGS
from poque.rules.games import Game, variant_of
from poque.rules.stakes import Stakes
from poque.v1.tournament_pb2 import Tournament
from poque.wire.game import game_from_proto, stakes_from_proto

_NO_CAP = 255
_MOST_HOLE_CARDS, _MOST_ROUNDS = 3, 4
_KEYS = (
    *("numPlayers", "numRounds", "stack", "blind", "raiseSize", "firstPlayer", "maxRaises"),
    *("numSuits", "numRanks", "numHoleCards", "numBoardCards"),
)
_IN_CHIPS = ("stack", "blind", "raiseSize")
_HOW_TO_SET = {
    "stack": "`stack` under [league] sets it, in big blinds",
    "blind": "`blind` and `big_blind` under [[levels]] set them",
    "raiseSize": "`min_bet` and `big_bet` under [[levels]] set them",
    "maxRaises": "the rule `raise_cap` sets them",
}
_OWN_PLAY = "An ACPC agent plays only limit or no-limit hold'em"


@dataclass(frozen=True)
class Definition:
    """Position 0 is the big blind. A key that could make no difference to play is left out."""

    no_limit: bool
    values: Mapping[str, tuple[int, ...]]

    @property
    def betting(self) -> str:
        return "nolimit" if self.no_limit else "limit"

    @property
    def text(self) -> str:
        lines = [f"{key} = {_spelt(self.values[key])}" for key in _KEYS if key in self.values]
        return "\n".join(["GAMEDEF", self.betting, *lines, "END GAMEDEF", ""])

    @property
    def is_standard(self) -> bool:
        """Whether an agent that was built for the competition's own game can play it."""
        values = self.values
        big, small = values["blind"]
        if self.no_limit:
            return (big, small, values.get("stack")) == (
                100,
                50,
                (20_000, 20_000),
            ) and "maxRaises" not in values
        shape = big, values["raiseSize"], values.get("maxRaises"), values.get("stack")
        return shape == (2 * small, (big, big, 2 * big, 2 * big), (3, 4, 4, 4), None)


def definition_of(tournament: Tournament) -> Definition:
    """In the league's own chips. Raises BadInput if no ACPC agent could play it."""
    settings, level = tournament.settings, tournament.clock.level
    if settings.format != "league":
        raise BadInput(f'{settings.name} is no league. An ACPC agent needs one: format = "league".')
    game, stakes = game_from_proto(level.game), stakes_from_proto(level.stakes)
    if why_not := _why_not(game, stakes):
        raise BadInput(f"{settings.name} does not fit. {why_not}.")
    streets = variant_of(game).form.streets
    later = len(streets) - 1
    values = {
        "numPlayers": (2,),
        "numRounds": (len(streets),),
        "stack": (settings.stack,) * 2,
        "blind": (stakes.big_blind, stakes.blind),
        "raiseSize": tuple(stakes.big_bet if street.big_bet else stakes.min_bet for street in streets),
        "firstPlayer": (2, *[1] * later),
        "numSuits": (4,),
        "numRanks": (len(game.cards) // 4,),
        "numHoleCards": (streets[0].down,),
        "numBoardCards": tuple(street.board for street in streets),
    }
    if (cap := game.raise_cap) is not None:
        # The big blind is the first round's bet.
        values["maxRaises"] = (cap, *[cap + 1] * later)
    return _tidied(values, no_limit=game.limit == "none")


def _why_not(game: Game, stakes: Stakes) -> str | None:
    variant = variant_of(game)
    form = variant.form
    is_known = (
        form.cards_each == form.streets[0].down <= _MOST_HOLE_CARDS
        and len(form.streets) <= _MOST_ROUNDS
        and not form.draws
        and (variant.contests, game.ranking, game.pack) == (HIGH, RANKINGS["modern"], "full")
        and game.opening == "blinds"
    )
    if not is_known:
        return f"{_OWN_PLAY}, and its game is {game.name}"
    if game.limit not in ("fixed", "none"):
        return f"{_OWN_PLAY}, and it has a {game.limit} limit"
    if stakes.ante:
        return (
            f"The ACPC's games have no ante, and it has one of {stakes.ante:,}: set ante = 0 under [[levels]]"
        )
    if game.limit == "none" and stakes.min_bet != stakes.big_blind:
        return f"In the ACPC the least bet is the big blind, and its min_bet is {stakes.min_bet:,}"
    if game.raise_cap == 0:
        return "Its raise_cap is 0, and the ACPC needs at least 1"
    return None


def _tidied(given: Mapping[str, tuple[int, ...]], *, no_limit: bool) -> Definition:
    values = dict(given)
    caps = values.pop("maxRaises", ())
    if any(cap < _NO_CAP for cap in caps):
        values["maxRaises"] = tuple(min(cap, _NO_CAP) for cap in caps)
    if no_limit:
        values.pop("raiseSize", None)
    elif "maxRaises" in values and "stack" in values:
        raises = sum(size * cap for size, cap in zip(values["raiseSize"], caps, strict=False))
        if min(values["stack"]) >= max(values["blind"]) + raises:
            del values["stack"]
    return Definition(no_limit, values)


def read_definition(file: Path) -> Definition:
    """Raises BadInput."""
    try:
        return _parsed(as_typed(read_text(file, MEGABYTE)))
    except LineError as error:
        raise error.within(file) from None


def _parsed(text: str) -> Definition:
    keys = {key.lower(): key for key in _KEYS}
    values: dict[str, tuple[int, ...]] = {}
    no_limit = False
    for number, line in enumerate(text.split("\n"), 1):
        word, *rest = line.partition("#")[0].replace("=", " ").split() or ["gamedef"]
        if (folded := word.lower()) == "end":
            break
        if folded in ("limit", "nolimit"):
            no_limit = folded == "nolimit"
        elif folded in keys:
            if not rest or not all(re.fullmatch("[0-9]{1,10}", each) for each in rest):
                raise LineError(number, f"{keys[folded]} takes whole numbers, with spaces between.")
            values[keys[folded]] = tuple(map(int, rest))
        elif folded != "gamedef":
            hint = nearest(word[:40], (*_KEYS, "limit", "nolimit"))
            raise LineError(number, f"A game's definition has no {word[:40]!r}.{hint}")
    for key in ("blind", "stack" if no_limit else "raiseSize"):
        if not any(values.get(key, ())):
            raise LineError(None, f"It gives no {key}.")
    return _tidied(values, no_limit=no_limit)


def scale_between(league: Definition, agent: Definition, file: Path) -> int:
    """How many of the agent's chips make one of the league's. Raises BadInput if the games differ."""
    if agent.no_limit != league.no_limit:
        raise BadInput(f"{file} is {agent.betting}, but the league is {league.betting}.")
    scale = Fraction(max(agent.values["blind"]), max(league.values["blind"]))
    for key in _KEYS:
        ours, theirs = league.values.get(key, ()), agent.values.get(key, ())
        scaled = tuple(value * scale for value in ours) if key in _IN_CHIPS else ours
        if scaled != theirs:
            chips = " in the agent's chips" if key in _IN_CHIPS and scale != 1 else ""
            advice = f" In the league's file, {_HOW_TO_SET[key]}." if key in _HOW_TO_SET else ""
            raise BadInput(
                f"{file} has {key} = {_spelt(theirs)}, but the league has {_spelt(scaled)}{chips}.{advice}"
            )
    if not league.no_limit:
        return 1  # its lines hold no amounts
    if scale.denominator != 1:
        raise BadInput(
            f"The league's big blind is {max(league.values['blind']):,}, so a raise could fall between "
            f"two of the chips of {file}. In the league's file, set big_blind = {max(agent.values['blind'])}."
        )
    return scale.numerator


def _spelt(values: tuple[int | Fraction, ...]) -> str:
    return " ".join(map(str, values)) or "none"
