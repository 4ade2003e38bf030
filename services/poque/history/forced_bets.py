"""A history's lists of antes and blinds, to and from the forced bets of a hand."""

from dataclasses import replace

from poque.errors import BadInput
from poque.rules.events import Stake
from poque.rules.games import Game, variant_of
from poque.rules.opening import Blind, ForcedBets, forced_bets, why_not_straddle
from poque.rules.stakes import Stakes


def lists_of(game: Game, forced: ForcedBets) -> tuple[list[int], list[int]]:
    """The antes and the blinds."""
    blinds = [0] * len(forced.antes)
    for blind in forced.blinds:
        blinds[blind.player] = blind.chips
    return _reversed_if_due(game, list(forced.antes)), _reversed_if_due(game, blinds)


def by_our_rules(
    game: Game, bets: Stakes, stacks: list[int], antes: list[int], blinds: list[int]
) -> tuple[Game, Stakes, ForcedBets]:
    """The stakes that give just these lists. The antes say whether the big blind pays them."""
    players, (first, second, *others) = len(stacks), blinds
    if game.opening == "blinds" and "big_blind_ante" in variant_of(game).rulebook.settings and any(antes):
        game = replace(game, big_blind_ante=len(set(antes)) > 1)
    elif len(set(antes)) > 1:
        raise BadInput(f"The antes must be equal, not {antes}.")
    if any(others) and game.opening != "button":
        raise BadInput("Only p1 and p2 can have blinds_or_straddles.")

    straddle = game.opening == "age" and second > 0
    no_small_blind = game.opening == "blinds" and players > 2 and not second
    stakes = replace(
        bets,
        ante=max(antes),
        blind=max(blinds) if game.opening == "button" else first,
        big_blind=first if no_small_blind else 0 if game.opening in ("age", "button") else second,
    )
    stakes.check_one_hand(game)
    if straddle and (why_not := why_not_straddle(game, stakes, players, first, stacks[1] - stakes.ante)):
        raise BadInput(f"p2 may not straddle: {why_not}.")
    if straddle and second != 2 * first:
        raise BadInput(f"A straddle is twice the blind: {2 * first}, not {second}.")

    forced = forced_bets(game, stakes, stacks, straddle=straddle, no_small_blind=no_small_blind)
    due_antes, due_blinds = lists_of(game, forced)
    if antes != due_antes:
        raise BadInput(f"The antes must be equal, or the big blind's alone, not {antes}.")
    if blinds != due_blinds:
        raise BadInput(f"In {game.name} the blinds_or_straddles would be {due_blinds}, not {blinds}.")
    return game, stakes, forced


def as_listed(game: Game, antes: list[int], blinds: list[int], *, antes_are_dead: bool) -> ForcedBets:
    """Another room's, which may be any amounts. Of equal blinds the last listed is the larger."""
    players = _reversed_if_due(game, list(range(len(antes))))
    posted = sorted(
        [(players[place], chips) for place, chips in enumerate(blinds) if chips], key=lambda b: b[1]
    )
    lone: Stake = "blind" if game.opening == "button" else "big-blind"
    stakes: list[Stake] = ["small-blind", "big-blind"] if posted[1:] else [lone]
    stakes += ["straddle"] * len(posted)
    return ForcedBets(
        tuple(_reversed_if_due(game, antes)),
        tuple(Blind(player, stake, chips) for (player, chips), stake in zip(posted, stakes, strict=False)),
        max(blinds),
        antes_are_dead,
    )


def _reversed_if_due(game: Game, listed: list[int]) -> list[int]:
    """PHH reverses its lists two-handed. It knows nothing of the age, who is always p1."""
    return listed[::-1] if len(listed) == 2 and game.opening != "age" else listed
