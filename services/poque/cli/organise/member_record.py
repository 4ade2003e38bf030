"""`poque account record`."""

from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP, account_title
from poque.cli.render.amounts import tenths
from poque.cli.render.output import Csv, Json, print_csv, print_json, say, table
from poque.cli.request import PAGE_SIZE
from poque.client import connect
from poque.v1.seasons_pb2 import ListMemberResultsRequest, MemberResult
from poque.wire.data import as_data
from poque.wire.exports import record_sheet


def record(
    whose: Annotated[
        str | None, typer.Argument(metavar="[ACCOUNT]", help=f"{MEMBER_HELP} By default your own.")
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List a member's results, newest first, with their cashes, knockouts and rating over time."""
    client = connect()
    account = find.account(client, whose)
    asked = ListMemberResultsRequest(account_id=account.id, page_size=PAGE_SIZE)
    pages = list(client.pages(client.seasons.ListMemberResults, asked))
    sums, results = pages[0].record, [result for page in pages for result in page.results]
    if json:
        print_json(as_data(sums) | {"results": [*map(as_data, results)]})
    elif csv:
        print_csv(*record_sheet(results))
    else:
        totals = (sums.played, sums.wins, sums.cashes, sums.prizes, sums.bounties, sums.knockouts)
        headings = ("Played", "Wins", "Cashes", "Prizes", "Bounties", "Knockouts", "Rating")
        say(account_title(account), "", *table(headings, [(*totals, tenths(sums.rating))]))
        if results:
            headings = ("Date", "Tournament", "Place", "Prize", "Bounties", "Knockouts", "Rating")
            say("", *table(headings, map(_row, results)))


def _row(r: MemberResult) -> tuple[object, ...]:
    place = "disqualified" if r.disqualified else f"{r.place:,} of {r.entrants:,}"
    return r.date, r.tournament_name, place, r.prize, r.bounties or "", r.knockouts or "", tenths(r.rating)
