"""The lobby's and the director's calls about one tournament, through the gateway of a real platform."""

import threading
from contextlib import contextmanager

import pytest

from poque.errors import Refusal
from poque.rules.games import GAMES
from poque.v1 import director_pb2 as director
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import play_pb2, table_pb2
from poque.v1 import tournament_pb2 as api
from tests.calls import refused
from tests.platform import wait_for


class Event:
    """A tournament, and calls about it by the name of the RPC."""

    def __init__(self, platform, **settings):
        self.platform, self.director = platform, platform.client()
        self.settings = {
            "name": "Live",
            "game": {"name": "modern-draw"},
            "stack": 100,
            "pace": "fast",
        } | settings
        self.settings.setdefault("clock", {"turn": {"seconds": 600}})
        request = director.CreateTournamentRequest(settings=self.settings)
        self.id = self.director.director.CreateTournament(request).tournament.id

    def direct(self, rpc, client=None, **fields):
        request = getattr(director, f"{rpc}Request")(tournament_id=self.id, **fields)
        return getattr((client or self.director).director, rpc)(request)

    def ask(self, rpc, client=None, **fields):
        request = getattr(lobby, f"{rpc}Request")(tournament_id=self.id, **fields)
        return getattr((client or self.director).lobby, rpc)(request)

    def read(self):
        return self.ask("GetTournament").tournament

    def player(self):
        return self.platform.client(self.platform.player("Entrant")[1])

    def entrant(self):
        client = self.player()
        self.ask("Register", client, abilities={"any_game": True})
        return client

    def listed(self, rpc, field, page_size):
        request = getattr(lobby, f"{rpc}Request")(tournament_id=self.id, page_size=page_size)
        pages = self.director.pages(getattr(self.director.lobby, rpc), request)
        return [item for page in pages for item in getattr(page, field)]

    def finished(self):
        wait_for(lambda: self.read().state == api.TOURNAMENT_STATE_FINISHED)
        return self.listed("ListEntries", "entries", 7)

    @contextmanager
    def playing(self, clients, choose):
        """Each client answers his turns with `choose(options)` for as long as the block runs."""
        join = play_pb2.Join(tournament_id=self.id, abilities={"any_game": True})
        streams = [client.play.Follow(play_pb2.FollowRequest(join=join)) for client in clients]
        heard = []

        def play(client, stream):
            try:
                for event in (event for message in stream for event in message.events):
                    heard.append(event)
                    if event.HasField("turn"):
                        action = table_pb2.Action(turn_id=event.turn.id, **choose(event.turn.options))
                        client.play.Act(play_pb2.ActRequest(tournament_id=self.id, action=action))
            except Refusal:
                return

        threads = [threading.Thread(target=play, args=pair) for pair in zip(clients, streams, strict=True)]
        for thread in threads:
            thread.start()
        try:
            yield heard
        finally:
            for stream, thread in zip(streams, threads, strict=True):
                stream.cancel()
                thread.join()


def fold(options):
    return {"kind": table_pb2.ACTION_KIND_FOLD}


def never_bet(options):
    if options.draw:
        return {"kind": table_pb2.ACTION_KIND_DRAW}
    if options.check:
        return {"kind": table_pb2.ACTION_KIND_CHECK}
    if options.fold:
        return fold(options)
    if options.call:  # the bring-in
        return {"kind": table_pb2.ACTION_KIND_CALL}
    return {"kind": table_pb2.ACTION_KIND_RAISE, "raise_to": options.least_raise_to}


def all_in(options):
    if options.draw:
        return {"kind": table_pb2.ACTION_KIND_DRAW}
    if options.most_raise_to:
        return {"kind": table_pb2.ACTION_KIND_RAISE, "raise_to": options.most_raise_to}
    return {"kind": table_pb2.ACTION_KIND_CALL if options.call else table_pb2.ACTION_KIND_CHECK}


def ledger(client):
    answer = client.lobby.ListLedgerLines(lobby.ListLedgerLinesRequest())
    return [(line.kind, line.points) for line in reversed(answer.lines)], answer.balance


def test_house_bots_play_a_tournament_out_and_its_results_and_record_are_paged(platform):
    event = Event(platform, house_bots={"fill_to": 18, "strategy": "random"}, prizes={"buy_in": 11})
    event.direct("AddHouseBots", strategy="caller", count=2)
    event.direct("StartTournament", reason="All are here.")
    results, tournament = event.finished(), event.read()

    assert sorted(entry.number for entry in results) == list(range(1, 19))
    assert [entry.place for entry in results] == sorted(entry.place for entry in results)
    assert sum(entry.prize for entry in results) == tournament.prize_pool == 198
    counts = tournament.counts
    assert (counts.tables_at_start, counts.tables, counts.chips_in_play, results[0].chips) == (
        3,
        0,
        1800,
        1800,
    )
    assert counts.actions > counts.hands > 0

    record = event.listed("ListRecordLines", "lines", 10)
    assert [line.number for line in record] == list(range(1, len(record) + 1))
    assert [line.reason for line in record if line.kind == "start"] == ["All are here."]
    assert sorted(line.entry for line in record if line.kind == "place") == list(range(1, 19))
    assert all(line.time.seconds >= tournament.create_time.seconds for line in record)


def test_registering_withdrawing_and_cancelling_reach_the_ledger_once(platform):
    event = Event(platform, prizes={"buy_in": 7})
    player = event.player()
    first = event.ask("Register", player, request_id="mine")
    assert event.ask("Register", player, request_id="mine") == first
    with refused("ALREADY_REGISTERED"):
        event.ask("Register", player)
    assert event.ask("GetTournament", player).entry.state == api.ENTRY_STATE_REGISTERED
    assert event.ask("Withdraw", player).entry.state == api.ENTRY_STATE_WITHDRAWN
    with refused("NOT_REGISTERED"):
        event.ask("GetEntry", player)
    event.ask("Register", player)
    with refused("TOO_FEW_ENTRANTS"):
        event.direct("StartTournament")

    assert event.direct("CancelTournament", reason="Snow.").tournament.state_reason == "Snow."
    assert ledger(player) == ([("buy-in", -7), ("refund", 7)] * 2, 0)


def test_a_repeated_creation_makes_one_tournament(platform):
    request = director.CreateTournamentRequest(
        settings={"name": "Once", "game": {"name": "bluff"}}, request_id="once"
    )
    first, second = (platform.client().director.CreateTournament(request) for _ in range(2))
    assert first == second


def test_the_director_runs_the_clock_and_the_field(platform):
    event = Event(platform, pace="human", entries={"late_levels": 9})
    players = [event.entrant() for _ in range(2)]
    edited = event.direct(
        "UpdateTournament", settings=event.settings | {"name": "Edited", "seats": 2}
    ).tournament
    assert (edited.settings.name, edited.counts.entrants) == ("Edited", 2)
    event.direct("StartTournament")
    with refused("DIRECTORS_ONLY"):
        event.direct("PauseTournament", players[0])

    paused = event.direct("PauseTournament", reason="Supper.").tournament
    assert (paused.state, paused.state_reason, paused.clock.running) == (
        api.TOURNAMENT_STATE_PAUSED,
        "Supper.",
        False,
    )
    longer = event.direct("AddTime", duration={"seconds": 60}).tournament
    assert longer.clock.time_left.ToMilliseconds() == paused.clock.time_left.ToMilliseconds() + 60_000
    assert event.direct("SetLevel", level=3).tournament.clock.level.number == 3
    assert event.direct("UpdateLevels", levels=[{"blind": 33}]).tournament.clock.next_level.stakes.blind == 33
    assert event.direct("Announce", text="Back at nine.").tournament.announcement.text == "Back at nine."
    assert event.direct("ResumeTournament").tournament.state == api.TOURNAMENT_STATE_RUNNING

    account, _ = platform.player("Entrant")
    added = event.direct("AddPlayer", member={"account_id": account.id, "name": account.name}).entry
    assert (added.number, added.table, added.chips) == (3, 2, 100)
    assert [len(table.entries) for table in event.listed("ListTables", "tables", 1)] == [2, 1]
    assert event.direct("DisqualifyPlayer", entry=3, reason="Marked cards.").entry.place == 3
    assert event.direct("WithdrawPlayer", entry=2).entry.place == 0, "he leaves after his hand"
    with event.playing(players, fold):
        assert [(entry.number, entry.prize) for entry in event.finished()] == [(1, 30), (2, 0), (3, 0)]

    acts = [line for line in event.listed("ListRecordLines", "lines", 100) if line.kind == "disqualify"]
    assert [(line.entry, line.reason, bool(line.actor)) for line in acts] == [(3, "Marked cards.", True)]


def test_a_player_who_loses_his_chips_is_offered_a_rebuy_and_the_add_on_follows(platform):
    event = Event(
        platform, rebuys={"levels": 1, "cost": 3}, add_on={"cost": 4}, structure={"level_hands": 1000}
    )
    players = [event.entrant() for _ in range(2)]
    event.direct("StartTournament")
    with event.playing(players, all_in) as heard:
        changes = lambda: [each.tournament.entry_changed for each in list(heard)]  # noqa: E731
        [offer] = wait_for(
            lambda: [each for each in changes() if each.change == api.ENTRY_CHANGE_REBUY_OFFERED]
        )
    assert offer.entry.may_buy.rebuy and offer.entry.HasField("rebuy_deadline")
    loser = players[offer.entry.number - 1]
    assert event.ask("Rebuy", loser).entry.chips == 100

    event.direct("SetLevel", level=2)
    for player in players:
        assert event.read().entries_open
        assert event.ask("TakeAddOn", player).entry.add_on
    tournament = event.read()
    assert (tournament.entries_open, tournament.prize_pool, tournament.counts.chips_in_play) == (
        False,
        31,
        500,
    )
    assert ledger(loser) == ([("buy-in", -10), ("rebuy", -3), ("add-on", -4)], -17)
    event.direct("CancelTournament")


def test_a_player_who_is_out_re_enters(platform):
    event = Event(platform, seats=2, entries={"re_entries": 1}, structure={"level_hands": 1000})
    players = [event.entrant() for _ in range(4)]
    event.direct("StartTournament")
    first_table = event.listed("ListTables", "tables", 10)[0]
    with event.playing([players[entry.number - 1] for entry in first_table.entries], all_in):
        [out] = wait_for(
            lambda: [entry for entry in event.listed("ListEntries", "entries", 10) if entry.place]
        )
    assert (out.place, out.provisional) == (4, True)
    again = event.ask("ReEnter", players[out.number - 1]).entry
    assert (again.place, again.chips, again.re_entries, event.read().prize_pool) == (0, 100, 1, 50)
    event.direct("CancelTournament")


def test_the_last_players_make_a_deal(platform):
    event = Event(platform, prizes={"buy_in": 100, "shares": [100]})
    players = [event.entrant() for _ in range(2)]
    event.direct("StartTournament")
    number = event.ask("ProposeFinalDeal", players[0], method=api.FINAL_DEAL_METHOD_ICM).final_deal.number
    with event.playing(players, fold):
        shares = wait_for(lambda: event.read().final_deal.shares)
    event.ask("AnswerFinalDeal", players[0], number=number, accept=True)
    agreed = event.ask("AnswerFinalDeal", players[1], number=number, accept=True).final_deal
    assert agreed.state == api.FINAL_DEAL_STATE_AGREED
    assert {entry.number: entry.prize for entry in event.finished()} == {
        each.entry: each.chips for each in shares
    }
    assert sum(ledger(player)[1] for player in players) == 0


@pytest.mark.long
def test_rule_3_2_a_tournament_ends_though_no_one_ever_bets(platform, size):
    reasons = {}
    for game in size(["draw-1895"], GAMES):
        event = Event(platform, game={"name": game}, structure={"level_hands": 1})
        with event.playing([event.entrant(), event.entrant()], never_bet):
            event.direct("StartTournament")
            results = event.finished()
        assert sum(entry.prize for entry in results) == event.read().prize_pool
        reasons[game] = event.listed("ListRecordLines", "lines", 100)[-1].reason
    assert reasons["draw-1895"] == "No chip was won in 100 hands running, so places go by chips."


def test_rule_3_4_players_who_time_out_are_absent_and_after_a_whole_level_are_placed_by_chips(platform):
    quick = {"turn": {"nanos": 20_000_000}, "time_bank": {}}
    event = Event(platform, clock=quick, stack=10_000, structure={"level_hands": 6})
    for _ in range(3):
        event.entrant()
    event.direct("StartTournament")
    results = event.finished()
    assert all(entry.absent and entry.chips for entry in results)
    assert "absent" in event.listed("ListRecordLines", "lines", 100)[-1].reason


@pytest.mark.parametrize("tournament_id", ["", "nothing", "a/1", "season:x", "x" * 999])
def test_an_id_that_names_nothing_is_not_found(platform, tournament_id):
    client = platform.client()
    for rpc in ("GetTournament", "ListRecordLines", "Register"):
        with refused("TOURNAMENT_NOT_FOUND"):
            getattr(client.lobby, rpc)(getattr(lobby, f"{rpc}Request")(tournament_id=tournament_id))


def test_bad_requests_are_refused_with_their_reasons(platform):
    with refused("BAD_SETTINGS"):
        Event(platform, schedule={"start_time": {"seconds": 1}})
    event = Event(platform)
    for reason, call, rpc, fields in [
        ("BAD_PAGE", event.ask, "ListEntries", {"page_token": "é?"}),
        ("BAD_PAGE", event.ask, "ListTables", {"page_size": -1}),
        ("ENTRY_NOT_FOUND", event.ask, "GetEntry", {"entry": -4}),
        ("NOT_STARTED", event.direct, "PauseTournament", {}),
        ("BAD_TEXT", event.direct, "Announce", {"text": " "}),
        ("BAD_TEXT", event.direct, "CancelTournament", {"reason": "x" * 501}),
        ("BAD_SETTINGS", event.direct, "UpdateLevels", {"levels": [{"blind": -1}]}),
        ("BAD_SETTINGS", event.direct, "UpdateLevels", {"first_level": -1}),
        ("BAD_SETTINGS", event.direct, "AddHouseBots", {"strategy": "../x", "count": 1}),
        ("TOURNAMENT_FULL", event.direct, "AddHouseBots", {"count": 2**31 - 1}),
    ]:
        with refused(reason):
            call(rpc, **fields)
    assert len(event.listed("ListRecordLines", "lines", 100)) == 1


@pytest.mark.full
def test_rule_3_5_a_tournament_carries_on_after_its_service_is_killed_and_gets_the_time_back(start_platform):
    platform = start_platform()
    event = Event(platform, pace="human")
    players = [event.entrant() for _ in range(2)]
    before = event.direct("StartTournament").tournament.clock
    platform.kill("tournament")
    wait_for(lambda: any(line.kind == "outage" for line in event.listed("ListRecordLines", "lines", 100)))
    after = event.read().clock
    passed_ms = after.read_time.ToMilliseconds() - before.read_time.ToMilliseconds()
    assert before.time_left.ToMilliseconds() - after.time_left.ToMilliseconds() <= passed_ms - 1000

    with event.playing(players, fold):
        wait_for(lambda: event.read().counts.hands)
