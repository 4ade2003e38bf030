"""What each player's client can play. No one is seated in a game that their client would fold away."""

from collections.abc import Iterable

from poque.plan import Plan
from poque.rules.versions import FIRST_GAMES
from poque.tournament.machine.refusals import not_now
from poque.tournament.machine.state import Abilities, Entry, Tournament
from poque.words import some_of

_MOST_NAMED = 20
_LEAGUES = "a league"


def lacking(abilities: Abilities, plan: Plan) -> list[str]:
    """Levels that have been played count too, since their games come round again."""
    played = () if abilities.any_game else dict.fromkeys(game.name for game in plan.resolved.games)
    games = [name for name in played if name not in (abilities.games or FIRST_GAMES)]
    return [_LEAGUES, *games] if plan.league and not abilities.leagues else games


def require(t: Tournament, abilities: Abilities) -> None:
    games = lacking(abilities, t.plan)
    if _LEAGUES in games:
        raise not_now(
            "CLIENT_CANNOT_PLAY",
            "In a league you play several matches at once, and your client has not declared that it can."
            " Use `poque bot`, or a client that sets `abilities.leagues`.",
        )
    if games:
        raise not_now(
            "CLIENT_CANNOT_PLAY",
            f"This tournament plays {_listed(games)}, which your client has not declared that it can play."
            " Use a newer client, or add to the `abilities` that yours sends.",
        )


def require_of_field(t: Tournament, plan: Plan) -> None:
    """Refuses new settings that would shut out a player who is still in."""
    shut_out: list[Entry] = []
    games: dict[str, None] = {}
    lacked_by: dict[Abilities, list[str]] = {}
    for entry in t.entries.values():
        if entry.abilities is None or not entry.in_field or entry.finish or entry.removed:
            continue
        if entry.abilities not in lacked_by:
            lacked_by[entry.abilities] = lacking(entry.abilities, plan)
            games |= dict.fromkeys(lacked_by[entry.abilities])
        if lacked_by[entry.abilities]:
            shut_out.append(entry)
    if shut_out:
        players = _listed(f"{entry.name} (entry {entry.number})" for entry in shut_out)
        raise not_now(
            "WOULD_SHUT_OUT",
            f"That would shut out {players}, whose clients cannot play {_listed(games)}. Nothing is changed."
            " Have them connect with a newer client, or withdraw them, and then try again.",
        )


def _listed(names: Iterable[str]) -> str:
    return some_of(names, _MOST_NAMED)
