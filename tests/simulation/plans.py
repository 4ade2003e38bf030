"""Random settings, over everything that the tournament's rules allow."""

from poque.plan import make_plan
from poque.rules.games import GAMES
from tests.simulation import formats


def random_plan(rng, entrants, now_ms):
    def sometimes(chance, value):
        return value if rng.random() < chance else None

    def length():
        return {"hands": rng.randint(1, 6)} if rng.random() < 0.5 else {"ms": rng.randint(2, 30) * 1000}

    games = rng.sample(sorted(GAMES), rng.choice([1, 1, 3]))
    pace = rng.choice(["human", "fast"])
    late_levels = rng.choice([0, 0, 1, 3])
    rebuys = sometimes(
        0.4, {"levels": rng.randint(1, 3), "most": rng.randint(0, 3), "cost": rng.randint(0, 9)}
    )
    when_full = rng.random() < 0.2
    settings = {
        "name": "Simulated",
        "game": games[0],
        "pace": pace,
        "seats": rng.randint(2, min(GAMES[game].max_seats for game in games)),
        "stack": rng.choice([20, 100, 10_000]),
        "seating": rng.choice(["random", "random", "first-jack", "high-card"]),
        "reseat_ms": sometimes(0.3, rng.randint(3, 20) * 1000),
        "schedule": {"start_ms": now_ms + 10_000, "when_full": when_full},
        "entries": {
            "most": entrants if when_full else 500,
            "late_levels": late_levels,
            "re_entries": rng.randint(0, 2) if late_levels else 0,
            "no_shows": rng.choice(["keep", "remove"]),
        },
        "house_bots": {"fill_to": entrants, "strategy": "caller", "prizes": rng.random() < 0.7},
        "clock": {"turn_ms": rng.choice([500, 3000])},
        "structure": {
            **{f"level_{unit}": amount for unit, amount in length().items()},
            "rise": rng.choice([1.5, 3]),
            "break_every": rng.choice([0, 1, 3]),
            "break_ms": rng.choice([100, 5000]),
        },
        "levels": [{"game": game, **length()} for game in games] if len(games) > 1 else [],
        "rebuys": rebuys,
        "add_on": rebuys and sometimes(0.6, {"cost": rng.randint(0, 9), "chips": rng.randint(1, 500)}),
        "prizes": random_prizes(rng),
    }
    return make_plan(formats.vary(rng, settings))


def random_prizes(rng):
    shares = [[100], [50, 30, 20], [33.3, 33.3, 33.3], [10] * 10]
    table = [{"entries": entries, "shares": row} for entries, row in zip((3, 6, 12, 40), shares, strict=True)]
    return {
        "buy_in": rng.choice([0, 1, 11, 997]),
        "fee": rng.choice([0, 3]),
        "bounty": rng.choice([0, 1, 7, 100]),
        "progressive": rng.random() < 0.5,
        "added": rng.choice([0, 0, 51]),
        "guarantee": rng.choice([0, 0, 300]),
        **rng.choice([{}, {"shares": rng.choice(shares)}, {"shares_by_field": table}]),
    }
