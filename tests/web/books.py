"""Nights that have been played and seasons that have run, for the pages that look back."""

import secrets
from datetime import date, timedelta
from random import Random

from poque.v1 import account_pb2, lobby_pb2, seasons_pb2
from tests.platform import wait_for
from tests.web.company import longest, shove


def play_out(evening, *names):
    """Its entries by place, once each player's record has it."""
    people = [evening.enter(name).play(shove) for name in names]
    evening.direct("StartTournament")
    for person in people:
        asked = seasons_pb2.ListMemberResultsRequest()
        wait_for(lambda: person.client.seasons.ListMemberResults(asked).results, "the result")  # noqa: B023
    return entries_of(evening)


def entries_of(evening):
    return evening.director.lobby.ListEntries(lobby_pb2.ListEntriesRequest(tournament_id=evening.id)).entries


def balance_of(client, account_id):
    return client.lobby.ListLedgerLines(lobby_pb2.ListLedgerLinesRequest(account_id=account_id)).balance


def new_members(client, names):
    accounts = [{"name": name, "tag": secrets.token_hex(4)} for name in names]
    return client.accounts.CreateAccounts(account_pb2.CreateAccountsRequest(accounts=accounts)).accounts


def new_season(client, members, nights, **settings):
    """Over several nights, the earlier members tend to do better. On the first they finish in order."""
    asked = seasons_pb2.CreateSeasonRequest(settings={"name": longest("Season", 100)} | settings)
    season, luck = client.seasons.CreateSeason(asked).season, Random(1)
    past = seasons_pb2.ImportSeasonNightsRequest(season_id=season.id)
    for week in range(nights):
        form = {each.account.id: at + luck.gauss(0, 40 * bool(week)) for at, each in enumerate(members)}
        present = [id for id in sorted(form, key=form.get) if not week or luck.random() < 0.8]
        results = [{"account_id": id, "place": place} for place, id in enumerate(present, 1)]
        past.nights.add(
            date=str(date(2024, 1, 4) + timedelta(weeks=week)), name="Club night", results=results
        )
    client.seasons.ImportSeasonNights(past)
    return season


def standings_of(client, season_id):
    asked = seasons_pb2.ListSeasonStandingsRequest(season_id=season_id)
    return client.seasons.ListSeasonStandings(asked).standings
