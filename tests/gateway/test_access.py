import json

import grpc
import pytest
import redis
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from poque.errors import Code, Refusal
from poque.runtime.process.credentials import SERVICES, credentials_file, read_credentials
from poque.v1 import account_pb2, history_pb2, lobby_pb2, play_pb2, table_pb2
from poque.wire.status import refusal_of
from tests.gateway.rpcs import METHODS, call, reason, request_class

NEEDS_A_TOKEN = sorted(set(METHODS) - {"SignUp", "GetSignUpOptions"})

# What each RPC does with a stranger's token, when the request names what belongs to another player.
PUBLIC = {
    *("SignUp", "Watch", "RankHands", "CompareHands", "GetDrawOdds", "GetEquity", "ListHands"),
    *("ListTournaments", "GetTournament", "ListEntries", "GetEntry", "ListTables", "ListRecordLines"),
    *("ListSeries", "GetSeries", "ListSeriesStandings", "ListRatings"),
    *("ListRounds", "ListSeats", "ListLevels", "GetCrosstable", "GetMatch"),
    # They name no one, and tell the caller of their own.
    *("FollowAccount", "ListMyHands", "ListMyFaults", "ListMyTournaments"),
    *("GetSeason", "ListSeasons", "ListSeasonStandings", "ListSeasonLines", "ListMemberResults"),
    # A stranger speaks on the rail, and mutes only for themselves.
    *("Say", "ListChatLines", "Mute", "Unmute", "ListMutes"),
    *("GetCalendar", "GetSignUpOptions", "ListOpponents", "CreateChallenge"),
    # It names no one, and enters the caller himself.
    "Register",
}
REFUSED = {
    *("CheckTournament", "GetDraftOptions", "CheckDraft", "ReadTournamentFile", "WriteTournamentFile"),
    *("GetPlatformStatus", "GetPlatformSettings", "UpdatePlatformSettings", "DrawQrCodes"),
    *("CheckSeason", "ImportSeasonFile", "PreviewCorrection", "ListBalances", "ExportFile"),
    *("GetAccount", "ListAccounts", "CreateAccounts", "ReissueToken", "RevokeToken", "ListLedgerLines"),
    *("UpdateAccount", "MergeAccounts", "EraseAccount", "PreviewRoster"),
    *("CreateSignUpCode", "ListSignUpCodes", "EndSignUpCode", "CancelChallenge"),
    *("Play", "Follow", "Act", "CutPack", "GetHand", "ExportHands"),
    *("Withdraw", "ReEnter", "Rebuy", "TakeAddOn", "SetStandingChoices", "ComeBack"),
    *("CreateSeason", "UpdateSeason", "EndSeason", "CountTowardsSeason"),
    *("AdjustSeasonPoints", "ImportSeasonNights"),
    *("ProposeFinalDeal", "AnswerFinalDeal", "DeclineRebuy", "SitOut"),
    *("AmendTournament", "SetTurnClock", "ExtendEntries", "RemoveNoShow", "PutBackNoShow", "ListRollCall"),
    *("VoidTournament", "DisqualifyAfterEnd", "AdjustEntry", "AdjustBalance", "GetErasure"),
    *("SetChat", "SilencePlayer", "GetFairPlayReport"),
    *("CreateTournament", "UpdateTournament", "UpdateLevels", "StartTournament", "PauseTournament"),
    *("ResumeTournament", "CancelTournament", "AddTime", "SetLevel", "AddPlayer", "AddHouseBots"),
    *("WithdrawPlayer", "DisqualifyPlayer", "Announce", "UpdateSeries", "SkipOccurrence", "EndSeries"),
    *("RestoreOccurrence", "ReplaceCalendar", "SendTestNotice"),
}


def test_every_rpc_is_covered():
    assert set(METHODS) == PUBLIC | REFUSED


def test_every_rpc_refuses_no_token(channel):
    assert {reason(call(channel, name, b"", "")) for name in NEEDS_A_TOKEN} == {"TOKEN_MISSING"}


def test_every_rpc_refuses_a_revoked_token(platform, channel):
    [director] = (
        platform.client()
        .accounts.CreateAccounts(
            account_pb2.CreateAccountsRequest(
                accounts=[{"name": "Former", "role": account_pb2.ROLE_DIRECTOR}]
            )
        )
        .accounts
    )
    assert reason(call(channel, "ListAccounts", b"", director.token)) is None
    platform.client().accounts.RevokeToken(account_pb2.RevokeTokenRequest(account_id=director.account.id))
    assert {reason(call(channel, name, b"", director.token)) for name in NEEDS_A_TOKEN} == {"TOKEN_INVALID"}


def test_no_rpc_lets_a_stranger_touch_what_is_another_players(platform, channel, seated):
    stranger = platform.player("Stranger")[1]
    fold = table_pb2.Action(turn_id=seated.turn.id, kind=table_pb2.ACTION_KIND_FOLD)
    values = {
        "tournament_id": seated.id,
        "account_id": seated.account.id,
        "entry": seated.entry,
        "table": seated.table,
        "hand": 1,
        "join": play_pb2.Join(tournament_id=seated.id, entries=[seated.entry]),
        "action": fold,
        "text": "abc",
        "method": "FINAL_DEAL_METHOD_ICM",
        "viewpoint": history_pb2.VIEWPOINT_ORGANISER,
    }
    for name in sorted(REFUSED):
        fields = METHODS[name].input_type.fields_by_name
        request = request_class(name)(**{key: value for key, value in values.items() if key in fields})
        outcome = call(channel, name, request, stranger)
        assert reason(outcome) == "NOT_REGISTERED" or outcome.code == Code.PERMISSION_DENIED, name
    # His turn is still open.
    seated.client.play.Act(play_pb2.ActRequest(tournament_id=seated.id, action=fold))


def test_a_reissued_token_replaces_the_old_one_and_ends_its_streams(platform, channel, seated):
    new = seated.client.accounts.ReissueToken(account_pb2.ReissueTokenRequest()).token
    with pytest.raises(Refusal) as ended:
        list(seated.stream)
    assert ended.value.reason == reason(call(channel, "GetAccount", b"", seated.token)) == "TOKEN_INVALID"
    assert platform.client(new).accounts.GetAccount(account_pb2.GetAccountRequest()).account == seated.account


def test_the_houses_token_plays_house_bots_and_nothing_else(platform, channel, seated):
    house = read_credentials(credentials_file(platform.secrets, "bots")).token
    assert (
        reason(call(channel, "ListTournaments", lobby_pb2.ListTournamentsRequest(), house)) == "TOKEN_INVALID"
    )
    request = play_pb2.PlayRequest(join={"tournament_id": seated.id, "entries": [seated.entry]})
    assert call(channel, "Play", request, house).code == Code.PERMISSION_DENIED


def redis_as(platform, name):
    password = read_credentials(credentials_file(platform.secrets, name)).redis_password
    return redis.Redis.from_url(platform.redis_url, username=name, password=password)


@pytest.mark.parametrize(
    ("role", "method"),
    [
        ("dealer", "/poque.internal.v1.DealerService/Shuffle"),
        ("evaluator", "/poque.internal.v1.ShowdownService/Judge"),
        ("evaluator", "/poque.internal.v1.LuckService/Measure"),
        ("table", "/poque.internal.v1.WriterService/Exchange"),
        ("tournament", "/poque.v1.DirectorService/CreateTournament"),
        ("archive", "/poque.v1.HistoryService/ExportHands"),
    ],
)
def test_internal_services_listen_on_loopback_and_refuse_anyone_but_a_service(platform, role, method):
    with redis_as(platform, "operator") as operator:
        [presence] = operator.hvals(f"presence:{role}")
    address = presence.decode().split()[-1]
    assert address.startswith("127.0.0.1:")
    house = read_credentials(credentials_file(platform.secrets, "bots")).token
    with grpc.insecure_channel(address) as internal:
        for token in ("", platform.director_token, house):
            with pytest.raises(grpc.RpcError) as refused:
                list(
                    internal.stream_stream(method)(
                        iter([b""]), metadata=[("authorization", f"Bearer {token}")]
                    )
                )
            assert refusal_of(refused.value).reason == "SERVICES_ONLY"


def test_no_other_service_can_read_the_dealers_keys(platform):
    for name in set(SERVICES) - {"dealer"}:
        with redis_as(platform, name) as connection, pytest.raises(redis.exceptions.NoPermissionError):
            connection.lrange("dealer:secrets", 0, -1)
    with redis.Redis.from_url(platform.redis_url) as nobody, pytest.raises(redis.AuthenticationError):
        nobody.ping()


def test_no_token_is_stored_or_logged_in_the_clear(platform, seated):
    files = [
        file for folder in ("redis", "logs") for file in (platform.data / folder).rglob("*") if file.is_file()
    ]
    kept = b"".join(file.read_bytes() for file in files)
    assert seated.id.encode() in kept
    secrets = [seated.token, platform.director_token]
    for file in platform.secrets.glob("*.json"):
        assert file.stat().st_mode & 0o077 == 0
        secrets += [json.loads(file.read_text())[key] for key in ("token", "redis_password")]
    assert [secret for secret in secrets if secret.encode() in kept] == []
    assert platform.director_token_file.stat().st_mode & 0o777 == 0o600


def test_health_and_reflection_need_no_token(channel):
    health = health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(service="poque.v1.PlayService")
    )
    assert health.status == health_pb2.HealthCheckResponse.SERVING
    listed = set(ProtoReflectionDescriptorDatabase(channel).get_services())
    assert {method.containing_service.full_name for method in METHODS.values()} <= listed
