"""A player's lasting id: an account's own, or one for all the house bots of a strategy."""

_HOUSE = "house/"


def house_id(strategy: str) -> str:
    return f"{_HOUSE}{strategy}"


def player_id(account_id: str, strategy: str) -> str:
    return house_id(strategy) if strategy else account_id


def strategy_in(player_id: str) -> str:
    """Empty for an account."""
    return player_id.removeprefix(_HOUSE) if player_id.startswith(_HOUSE) else ""
