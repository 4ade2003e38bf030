"""The usual kinds of event, as drafts to start from."""

from datetime import timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from poque.inputs.tournament_draft import Draft, as_typed
from poque.plan.schedule import from_ms

_HORSE = ("limit-holdem", "omaha-8", "razz", "seven-stud", "stud-8")


class Template(NamedTuple):
    title: str
    summary: str
    draft: Draft


def templates(now_ms: int, zone: str, target: str) -> list[Template]:
    """`target` is the event that the satellite feeds, unless its organiser chooses another."""
    tomorrow = from_ms(now_ms).astimezone(ZoneInfo(zone)).date() + timedelta(days=1)
    usual: Draft = {
        "game": "holdem",
        "schedule": {"start": f"{tomorrow}T19:30"},
        "entries": {"late_levels": 3, "no_shows": "remove"},
        "structure": {"level_minutes": 12},
        "prizes": {"buy_in": 20},
    }

    def template(title: str, name: str, summary: str, **settings: object) -> Template:
        draft: Draft = {**usual, "name": name, **settings}
        return Template(title, summary, as_typed(draft | {"schedule": draft["schedule"] | {"zone": zone}}))

    return [
        template("A club night", "Club night", "One evening of hold'em, at a date and time."),
        template(
            "A weekly series",
            "Weekly club night",
            "The same night every week, with a table of points.",
            schedule={"cron": "30 19 * * THU"},
        ),
        template(
            "A bounty night",
            "Bounty night",
            "Each player has a price on their head, for whoever puts them out.",
            prizes={"buy_in": 20, "bounty": 10, "progressive": False},
        ),
        template(
            "A shootout",
            "Shootout",
            "Each table plays to one winner, and the winners meet.",
            format="shootout",
            seats=6,
            entries={"no_shows": "remove"},
            structure={"level_minutes": 8},
        ),
        template(
            "A heads-up bracket",
            "Heads-up cup",
            "Matches of two, round after round. The loser of each is out.",
            format="shootout",
            seats=2,
            stack=3000,
            entries={"no_shows": "remove"},
            structure={"level_minutes": 5, "break_every": 0},
        ),
        template(
            "A satellite",
            "Satellite",
            "A cheap event whose prizes are seats in another, which you make first.",
            stack=5000,
            structure={"level_minutes": 6},
            prizes={"buy_in": 4},
            satellite={"target": target},
        ),
        template(
            "A sit-and-go",
            "Sit-and-go",
            "One table that starts when it is full, and opens again at once.",
            seats=6,
            stack=1500,
            notices=False,
            schedule={"when_full": True, "reopen": True},
            entries={},
            structure={"level_minutes": 5, "break_every": 0},
            prizes={"buy_in": 10, "shares": [65, 35]},
        ),
        template(
            "A mixed game",
            "HORSE",
            "Five games at fixed limits, a level of each in turn.",
            game=_HORSE[0],
            stack=20_000,
            structure={"level_minutes": 12, "rise": 1.4, "break_every": 5},
            levels=[{"game": game} for game in _HORSE],
        ),
        template(
            "A night of 1895",
            "Draw poker night",
            "Five-card draw by the old laws, with rebuys and an add-on.",
            game="draw-1895",
            stack=5000,
            seating="first-jack",
            rebuys={},
            add_on={},
        ),
        template(
            "A bot league",
            "Bot league",
            "For programs: each plays every other two-handed, and the luck of the cards is taken out.",
            format="league",
            league={"hands": 1000},
            entries={},
            structure={},
            prizes={},
            house_bots={"counts": {"book": 1, "caller": 1}},
        ),
    ]
