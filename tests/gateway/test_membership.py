"""Rule 8.2 on the real services."""

import pytest

from poque.v1 import account_pb2 as api
from poque.v1 import director_pb2, history_pb2, lobby_pb2
from tests.calls import export, refused
from tests.gateway.test_access import redis_as
from tests.gateway.tournaments import cancel, create, start, until
from tests.platform import wait_for


class Member:
    def __init__(self, platform, name, **kind):
        self.account, token = platform.player(name, **kind)
        self.id, self.client, self._director = self.account.id, platform.client(token), platform.client()
        self.listed = {"account_id": self.id, "name": name}

    def update(self, **fields):
        return self._director.accounts.UpdateAccount(api.UpdateAccountRequest(account_id=self.id, **fields))

    def merge_into(self, heir):
        request = api.MergeAccountsRequest(account_id=self.id, into_account_id=heir.id)
        return self._director.accounts.MergeAccounts(request).account

    def erase(self):
        return self._director.accounts.EraseAccount(api.EraseAccountRequest(account_id=self.id)).account

    def register(self, tournament_id):
        return self.client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id)).entry

    def own(self):
        return self.client.accounts.GetAccount(api.GetAccountRequest()).account

    def ledger(self, page_size=0):
        request = lobby_pb2.ListLedgerLinesRequest(page_size=page_size)
        pages = list(self.client.pages(self.client.lobby.ListLedgerLines, request))
        return pages[0].balance, [line.points for page in pages for line in page.lines]


def entries(platform, tournament_id):
    listed = platform.client().lobby.ListEntries(lobby_pb2.ListEntriesRequest(tournament_id=tournament_id))
    return [(entry.account_id, entry.name) for entry in listed.entries]


def tournament(platform, tournament_id):
    request = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    return platform.client().lobby.GetTournament(request).tournament


def listed_ids(platform, **fields):
    client = platform.client()
    pages = client.pages(client.accounts.ListAccounts, api.ListAccountsRequest(page_size=1000, **fields))
    return [account.id for page in pages for account in page.accounts]


def played_by(platform, *members, buy_in=0):
    """A tournament that is over, in which they sat out every hand."""
    tournament_id = create(
        platform,
        clock={"turn_ms": 10, "time_bank_ms": 0},
        structure={"level_hands": 1},
        prizes={"buy_in": buy_in},
        entries={"roster": [member.listed for member in members]},
        house_bots={"counts": {"caller": 1}},
    )
    start(platform, tournament_id)
    wait_for(lambda: tournament(platform, tournament_id).HasField("end_time"))
    return tournament_id


def test_a_renamed_member_keeps_their_token_and_has_the_new_name_in_entries_and_rosters(platform):
    ann = Member(platform, "Ann Maiden")
    first = create(platform, schedule={"cron": "@yearly"}, entries={"roster": [ann.listed]})
    series_id, director = tournament(platform, first).series_id, platform.client()
    ann.update(name="Ann  Married", tag="ann@new.example")
    assert (ann.own().name, ann.own().tag) == ("Ann Married", "ann@new.example")
    assert entries(platform, first) == [(ann.id, "Ann Married")]
    series = director.lobby.GetSeries(lobby_pb2.GetSeriesRequest(series_id=series_id)).series
    for settings in (series.settings, tournament(platform, first).settings):
        assert [member.name for member in settings.entries.roster] == ["Ann Married"]
    director.director.EndSeries(director_pb2.EndSeriesRequest(series_id=series_id))

    other = Member(platform, "Ann Other")
    with refused("NAME_TAKEN"):
        other.update(name="ANN MARRIED", tag="Ann@new.example")
    with refused("BAD_NAME"):
        other.update(name=" ")
    assert other.update(name="Ann Maiden", tag=ann.account.tag).account.name == "Ann Maiden"


def test_a_change_that_its_gateway_never_spread_still_arrives(platform):
    ann = Member(platform, "Before")
    ann.register(tournament_id := create(platform))
    ann.account.name = "After"
    with redis_as(platform, "gateway") as redis:
        redis.hset("gateway:accounts", ann.id, ann.account.SerializeToString())
        redis.rpush("gateway:account-changes", ann.id)
        wait_for(lambda: entries(platform, tournament_id) == [(ann.id, "After")])
        ann.account.name = "Before"
        redis.hset("gateway:accounts", ann.id, ann.account.SerializeToString())
    cancel(platform, tournament_id)


def test_a_retired_member_is_refunded_unlisted_and_refused_until_brought_back(platform):
    ann, tournament_id = Member(platform, "Retiring"), create(platform)
    ann.register(tournament_id)
    ann.update(retired=True)
    assert (entries(platform, tournament_id), ann.ledger()) == ([], (0, [10, -10]))
    assert ann.id not in listed_ids(platform)
    assert ann.id in listed_ids(platform, show_retired=True)
    with refused("RETIRED"):
        ann.register(tournament_id)
    with refused("RETIRED"):
        platform.client().director.AddPlayer(
            director_pb2.AddPlayerRequest(tournament_id=tournament_id, member=ann.listed)
        )
    ann.update(retired=False)
    assert ann.register(tournament_id).name == "Retiring"
    cancel(platform, tournament_id)


def test_the_account_that_stays_has_the_ledger_entries_invitations_and_hands_of_both(platform):
    old, heir = Member(platform, "Old Self"), Member(platform, "New Self")
    played = played_by(platform, old)
    coming, own = create(platform, prizes={"buy_in": 7}), create(platform, prizes={"buy_in": 3})
    invitation = create(platform, prizes={"buy_in": 1}, entries={"invited": [old.listed]})
    old.register(coming)
    heir.register(own)
    assert old.merge_into(heir) == old.merge_into(heir) == heir.own()

    with refused("TOKEN_INVALID"):
        old.own()
    with refused("ACCOUNT_CLOSED"):
        platform.client().accounts.ReissueToken(api.ReissueTokenRequest(account_id=old.id))
    assert old.id not in listed_ids(platform, show_retired=True)
    assert entries(platform, coming) == [(heir.id, "New Self")]
    heir.register(invitation)
    balance, points = heir.ledger()
    assert (balance, [each for each in points if each]) == (-11, [-1, -3, -7])
    assert heir.ledger(page_size=1) == (balance, points)
    assert '_viewer = "p' in export(heir.client, played, viewpoint=history_pb2.VIEWPOINT_PLAYER)
    for each in (coming, own, invitation):
        cancel(platform, each)
    assert heir.ledger()[0] == 0


def test_two_accounts_of_one_tournament_are_not_merged_even_by_way_of_a_third(platform):
    ann, bob, cy = (Member(platform, name) for name in ("Ann", "Bob", "Cy"))
    coming = create(platform, entries={"roster": [ann.listed, cy.listed]})
    with refused("PLAYED_TOGETHER"):
        ann.merge_into(cy)
    cancel(platform, coming)
    played_by(platform, ann, bob)
    ann.merge_into(cy)
    with refused("PLAYED_TOGETHER"):
        bob.merge_into(cy)
    assert bob.own() == bob.account


@pytest.mark.full
def test_a_tournament_in_the_archive_still_bars_a_merge(platform):
    ann, bob = Member(platform, "Ann"), Member(platform, "Bob")
    played = played_by(platform, ann, bob)
    with redis_as(platform, "tournament") as redis:
        wait_for(lambda: redis.hexists("tournament:moved", played))
    with refused("PLAYED_TOGETHER"):
        ann.merge_into(bob)


def test_a_hand_history_tells_namesakes_apart(platform):
    twins = Member(platform, "Twin"), Member(platform, "Twin")
    history = export(platform.client(), played_by(platform, *twins))
    assert [f'"Twin #{twin.id[:4]}' in history for twin in twins] == [True, True]


def test_a_member_renamed_in_play_has_the_new_name_at_the_table(platform, seated):
    platform.client().accounts.UpdateAccount(
        api.UpdateAccountRequest(account_id=seated.account.id, name="Ida")
    )
    events, _ = until(seated.stream, "seating_changed")
    assert "Ida" in [sitter.name for event in events for sitter in event.seating_changed.sitters]


def test_merges_that_make_no_sense_are_refused(platform):
    ann, robot = Member(platform, "Ann"), Member(platform, "Robot", bot=True)
    for heir in (ann, robot):
        with refused("BAD_REQUEST"):
            ann.merge_into(heir)


def test_a_director_cannot_close_their_own_account(platform):
    accounts, ann = platform.client().accounts, Member(platform, "Ann")
    own_id = accounts.GetAccount(api.GetAccountRequest()).account.id
    with refused("OWN_ACCOUNT"):
        accounts.EraseAccount(api.EraseAccountRequest(account_id=own_id))
    with refused("OWN_ACCOUNT"):
        accounts.MergeAccounts(api.MergeAccountsRequest(account_id=own_id, into_account_id=ann.id))


def test_an_erased_member_leaves_every_key_of_the_gateway_but_not_in_mid_play(platform):
    old, heir = Member(platform, "Xanthippe Once"), Member(platform, "Xanthippe Twice")
    old.merge_into(heir)
    heir.register(playing := create(platform, house_bots={"counts": {"caller": 1}}))
    start(platform, playing)
    with refused("ACCOUNT_IN_PLAY"):
        heir.erase()
    cancel(platform, playing)

    erased = heir.erase()
    assert (erased.erased, erased.tag, erased) == (True, "", heir.erase())
    with refused("TOKEN_INVALID"):
        heir.own()
    with refused("ACCOUNT_CLOSED"):
        heir.update(retired=False)
    with redis_as(platform, "operator") as redis:
        readers = {b"hash": redis.hgetall, b"zset": lambda key: redis.zrange(key, 0, -1)}
        kept = repr(
            [readers[kind](key) for key in redis.keys("gateway:*") if (kind := redis.type(key)) in readers]
        )
        changes = redis.lrange("gateway:account-changes", -2, -1)
    assert erased.name in kept
    assert [word for word in ("xanthippe", old.account.tag, heir.account.tag) if word in kept.lower()] == []
    assert changes == [heir.id.encode(), old.id.encode()]


def test_a_member_can_be_made_a_director_and_a_player_again_but_not_by_themselves(platform):
    member, tournament_id = Member(platform, "Sometime Steward"), create(platform)
    member.update(role=api.ROLE_DIRECTOR)
    member.client.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=tournament_id))
    with refused("OWN_ACCOUNT"):
        member.client.accounts.UpdateAccount(
            api.UpdateAccountRequest(account_id=member.id, role="ROLE_PLAYER")
        )
    with refused("BAD_REQUEST"):
        member.update(role=7)
    assert member.update(role=api.ROLE_PLAYER).account.role == member.own().role == api.ROLE_PLAYER
    with refused("DIRECTORS_ONLY"):
        member.client.accounts.ListAccounts(api.ListAccountsRequest())

    # What they did as a director loses their name too.
    label, record = member.erase().name, lobby_pb2.ListRecordLinesRequest(tournament_id=tournament_id)
    lobby = platform.client().lobby
    wait_for(lambda: label in {line.actor for line in lobby.ListRecordLines(record).lines}, "the erasure")
