"""`poque fair-play`."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Annotated

import typer
from google.protobuf.timestamp_pb2 import Timestamp

from poque.cli import find
from poque.cli.naming import Names
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.request import request
from poque.client import connect
from poque.errors import BadInput
from poque.v1 import fair_play_pb2 as api
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, Tournament
from poque.wire.data import as_data
from poque.words import counted

_PATIENCE_S = 600
_DATE = ["%Y-%m-%d"]
_DEEDS = {
    "folded-better": "folded the better hand",
    "folded-worse": "folded the worse hand",
    "called-worse": "met a bet with the worse hand",
    "raised-worse": "bet or raised with the worse hand",
}
_CAUTION = (
    "This accuses no one. Honest players adapt to each other, and a grudge or a good read looks odd too.",
    "To see a whole hand: `poque tournament export`, or the replayer in the browser.",
)


def command(
    tournaments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TOURNAMENT]...",
            help="Ids or names. With none, all that have finished, but for leagues.",
        ),
    ] = None,
    series: Annotated[str | None, typer.Option(help="Only the nights of this series.")] = None,
    season: Annotated[str | None, typer.Option(help="Only the nights of this season.")] = None,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=_DATE, help="The first day, in your time zone.")
    ] = None,
    last: Annotated[datetime | None, typer.Option("--to", formats=_DATE, help="The last day.")] = None,
    pairs: Annotated[int, typer.Option(min=1, max=100, help="The most pairs to list.")] = 5,
    json: Json = False,
) -> None:
    """List the pairs of players between whom chips flowed most oddly, with the hands to look at."""
    client = connect()
    asked = request(
        api.GetFairPlayReportRequest,
        tournament_ids=[find.tournament(client, each, _latest_finished).id for each in tournaments or ()],
        series_id=find.series(client, series).id if series else "",
        season_id=find.season(client, season).id if season else "",
        from_time=_midnight(first, days_on=0),
        before_time=_midnight(last, days_on=1),
        most_pairs=pairs,
    )
    report = client.fair_play.GetFairPlayReport(asked, timeout=_PATIENCE_S)
    if json:
        print_json(as_data(report))
    else:
        say(*report_lines(report))


def report_lines(report: api.GetFairPlayReportResponse) -> Iterator[str]:
    read = f"{counted(report.hands_read, 'hand')} of {counted(len(report.tournament_ids), 'tournament')}"
    flagged = sum(pair.flagged for pair in report.pairs)
    yield f"Read {read}, and compared {counted(report.pairs_compared, 'pair')}."
    yield f"Worth a look: {counted(flagged, 'pair')}." if flagged else "No pair stands out from chance."
    names = Names(member for pair in report.pairs for member in (pair.from_member, pair.to_member))
    for place, pair in enumerate(report.pairs, 1):
        giver, taker = names.of(pair.from_member), names.of(pair.to_member)
        yield ""
        yield f"{place}. From {giver} to {taker}{': worth a look' if pair.flagged else ''}"
        yield from (f"   {line}" for line in _pair_lines(pair, giver, taker))
    if report.pairs:
        yield from ("", *_CAUTION)


def _pair_lines(pair: api.OddPair, giver: str, taker: str) -> Iterator[str]:
    yield _chance_words(pair.chance)
    flow = f"{'lost' if pair.net_bets >= 0 else 'won'} {abs(pair.net_bets):,.0f} least bets"
    yield f"They contested {counted(pair.contested_pots, 'pot')}. Between the two, {giver} {flow} in all."
    yield from table(
        (giver, "Times", "Out of", "Usual"),
        [(_DEEDS.get(t.deed, t.deed), t.times, t.occasions, round(t.expected, 1)) for t in pair.tallies],
    )
    if pair.odd_hands:
        headings = ("Tournament", "Table", "Hand", "Round", giver, "Holding", taker, "Board", "Usually")
        yield from table(headings, map(_hand_row, pair.odd_hands))


def _hand_row(hand: api.OddHand) -> tuple[object, ...]:
    cards = (" ".join(some) for some in (hand.from_cards, hand.to_cards, hand.board))
    place = hand.tournament_id, hand.table, hand.hand_number, hand.round
    return *place, _DEEDS.get(hand.deed, hand.deed), *cards, f"{hand.usual:.0%}"


def _chance_words(chance: float) -> str:
    if chance > 0.5:
        return "Among so many pairs, chance alone may well give one as odd."
    reports = int(1 / max(chance, 1e-6))
    return f"Chance alone gives a pair as odd in at most 1 report in {reports:,}."


def _midnight(day: datetime | None, *, days_on: int) -> Timestamp | None:
    if day and not 1971 <= day.year < 9000:
        raise BadInput(f"The year {day.year} is out of range.")
    return Timestamp(seconds=int((day + timedelta(days_on)).timestamp())) if day else None


def _latest_finished(namesakes: list[Tournament]) -> list[Tournament]:
    return [each for each in namesakes if each.state == TOURNAMENT_STATE_FINISHED][:1]
