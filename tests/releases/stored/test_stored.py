"""What a release stored opens whole today, and plays to its end.

The tests share two platforms, so those that read a stopped tournament come before the one that plays it out.
"""

import json
import time
from datetime import datetime

from poque.runtime.process.credentials import HOUSE
from poque.tournament.results.ratings import rate_all
from poque.v1 import history_pb2, lobby_pb2
from poque.v1.season_pb2 import Rating
from tests.platform import wait_for
from tests.releases.stored import answers
from tests.releases.stored.club import Tournament
from tests.tournament.past.moving import storage_of, wait_until_moved
from tests.tournament.results.nights import result


def differences(then, now, path=""):
    """Only in the fields that the release had, since later code may add more."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            difference
            for key in then
            for difference in differences(then[key], now.get(key, "missing"), f"{path}/{key}")
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return differences(dict(enumerate(then)), dict(enumerate(now)), path)
    return [] if then == now else [f"{path} was {then!r:.200} and is {now!r:.200}"]


def assert_same(then, now):
    found = differences(then, now)
    assert not found, "\n".join([f"{len(found)} answers differ:", *found[:20]])


def as_rated_today(pinned):
    """The release's answers, with today's ratings from its places. Who is rated, and how often, stays."""
    finished = [each for each in pinned.states.values() if each["tournament"]["state"].endswith("_FINISHED")]
    nights = [
        result(
            [{key: entry[key] for key in ("account_id", "strategy", "place")} for entry in each["entries"]]
        )
        for each in sorted(finished, key=lambda each: datetime.fromisoformat(each["tournament"]["end_time"]))
    ]
    skills, ratings = rate_all(nights, {}), []
    for then in pinned.lobby["ratings"]["ratings"]:
        skill = skills[f"account:{then['account_id']}" if then["account_id"] else f"strategy:{then['name']}"]
        ratings.append(then | {"rating": skill.rating, "mu": skill.mu, "sigma": skill.sigma})
    ratings.sort(key=lambda each: -each["rating"])
    ranked = [each | {"rank": rank} for rank, each in enumerate(ratings, 1)]
    return pinned.lobby | {"ratings": pinned.lobby["ratings"] | {"ratings": ranked}}


def assert_sound(operator, file, *options):
    for ran in operator.run("replay", file), operator.run("verify", file, *options):
        assert ran.status == 0, f"{file}: {ran.out}{ran.err}"


def assert_ledger_balances(opened, tournament_id):
    """The release kept no ledger for the house, whose bots' points are written now."""
    director = opened.club.director
    accounts = [*(account["id"] for account in opened.lobby["accounts"]), HOUSE]
    asked = (lobby_pb2.ListLedgerLinesRequest(account_id=each, page_size=1000) for each in accounts)
    lines = [line for each in asked for line in director.lobby.ListLedgerLines(each).lines]
    assert all(line.date for line in lines)
    assert sum(line.points for line in lines if line.tournament_id == tournament_id) == 0


def test_accounts_tokens_ledgers_series_and_lists_are_as_the_release_answered_and_ratings_afresh(
    pinned, opened
):
    assert_same(as_rated_today(pinned), opened.lobby)


def test_the_names_in_its_ratings_and_its_series_results_have_left_redis(opened):
    with storage_of(opened.platform) as storage:
        assert not storage.keys("tournament:series-results:*")
        ratings = [*map(Rating.FromString, storage.hvals("tournament:ratings"))]
    assert {rating.name for rating in ratings if rating.account_id} == {""}


def test_a_series_still_has_an_occurrence_to_come(opened):
    lobby = opened.club.director.lobby

    def coming():
        [series] = lobby.ListSeries(lobby_pb2.ListSeriesRequest()).series
        return series.next_start_time.seconds > time.time() and series.next_tournament_id

    occurrence = Tournament(opened.club, wait_for(coming, "the next occurrence"))
    assert answers.plain(occurrence.read())["state"] == "TOURNAMENT_STATE_REGISTERING"


def test_each_tournament_is_at_the_very_moment_where_it_was_left(pinned, opened):
    def still(states):
        """All but what opening it must change: the record tells of the outage, and the dealer deals."""
        return {
            name: {
                **state,
                "record": [line for line in state["record"] if line["kind"] != "outage"],
                "seats": None if name == "reshuffle" else state["seats"],
            }
            for name, state in states.items()
        }

    assert_same(still(pinned.states), still(opened.states))


def test_those_that_were_over_move_to_the_archive_and_answer_as_the_release_did(pinned, opened):
    over = {name: each for name, each in opened.tournaments.items() if each.read().HasField("end_time")}
    assert len(over) > 1
    with storage_of(opened.platform) as storage:
        wait_until_moved(storage, *(pinned.ids[name] for name in over))
    assert_same(
        {name: pinned.states[name] for name in over}, {name: answers.state(over[name]) for name in over}
    )
    assert_same(as_rated_today(pinned), answers.lobby(opened.club, pinned.ids.values()))
    for name in over:
        assert_ledger_balances(opened, pinned.ids[name])


def test_a_players_old_hands_are_listed_as_theirs_under_their_tournaments_names(opened):
    client = opened.club.players[answers.EXPORTER]

    def listed():
        pages = list(client.pages(client.history.ListMyHands, history_pb2.ListMyHandsRequest()))
        return not any(page.incomplete for page in pages) and [each for page in pages for each in page.hands]

    mine = wait_for(listed, "the index")
    found = {(each.tournament_id, each.tournament_name, each.hand.table, each.hand.number) for each in mine}
    # More may have been played since.
    assert found >= {
        (state["tournament"]["id"], state["tournament"]["settings"]["name"], hand["table"], hand["number"])
        for state in opened.states.values()
        for hand in state["hands"]
        if answers.EXPORTER in [player["name"] for player in hand["players"]]
    }
    assert len(found) == len(mine) and all(each.cards for each in mine)


def test_old_hands_export_the_same_text(pinned, opened):
    files = sorted(pinned.exports.glob("*/*.phhs"))
    assert files
    for file in files:
        then, now = (
            file.read_bytes().decode(),
            answers.export(opened.tournaments[file.parent.name], file.stem),
        )
        # A tournament that was stopped has more hands if it has since been played on.
        assert (now[: len(then)] if file.parent.name in pinned.endings else now) == then, file


def test_the_player_who_waited_for_a_reshuffle_is_served(pinned, opened):
    tournament, then = opened.tournaments["reshuffle"], pinned.states["reshuffle"]["seats"]
    [waiting] = [name for name, seat in then.items() if len(seat["table"]["cards"]) < 5]

    def served():
        seats = answers.state(tournament)["seats"]
        return any(seat["turn"] for seat in seats.values()) and seats

    now = wait_for(served, "the next turn")
    assert len({card for seat in now.values() for card in seat["table"]["cards"]}) == 5 * len(now)
    for name, seat in then.items():
        table, cards = now[name]["table"], seat["table"]["cards"]
        assert set(cards) <= set(table["cards"]) if name == waiting else cards == table["cards"]
        assert_same(seat["table"]["hand"]["moves"], table["hand"]["moves"])


def test_each_stopped_tournament_plays_to_its_end(pinned, opened, operator, tmp_path):
    for name, ending in pinned.endings.items():
        tournament = opened.tournaments[name]
        tournament.play_out()

        over, entries = tournament.read(), tournament.ask("ListEntries").entries
        counts, settings = over.counts, over.settings
        bought = counts.rebuys * settings.rebuys.chips + counts.add_ons * settings.add_on.chips
        paid = counts.rebuys * settings.rebuys.cost + counts.add_ons * settings.add_on.cost
        assert sum(entry.chips for entry in entries) == counts.entrants * settings.stack + bought, name
        assert sum(entry.prize for entry in entries) == counts.entrants * settings.prizes.buy_in + paid, name
        assert len(answers.hands(tournament)) == counts.hands, name
        assert_ledger_balances(opened, over.id)

        # A restore brings new packs, and two tables race each other. Otherwise nothing is left to chance.
        if opened.source == "folder" and counts.tables_at_start == 1:
            assert answers.ending(tournament) == ending, name

        file = tmp_path / f"{name}.phhs"
        file.write_bytes(answers.export(tournament, "organiser").encode())
        assert_sound(operator, file)


def test_old_exports_replay_and_verify(pinned, operator):
    files = sorted(pinned.exports.glob("*/*.phhs"))
    assert files
    for file in files:
        assert_sound(operator, file)


def test_an_old_seen_file_vouches_for_the_hands_that_it_saw(pinned, operator):
    assert_sound(
        operator, pinned.exports / "night 1" / "player.phhs", "--seen", pinned.exports / "seen.jsonl"
    )


def test_old_tournament_files_mean_what_they_meant(pinned, operator):
    assert pinned.previews
    for name, then in pinned.previews.items():
        ran = operator.run(*answers.preview_command(pinned.folder / "files" / name))
        assert ran.status == 0, ran.err
        assert_same(then, json.loads(ran.out))
