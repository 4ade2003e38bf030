"""Malformed and out-of-range requests, to every public RPC."""

import random

import pytest
from google.protobuf.descriptor import FieldDescriptor as Field

from poque.errors import Code, Refusal
from poque.v1 import lobby_pb2
from tests.gateway.rpcs import METHODS, call, reason, request_class
from tests.gateway.tournaments import cancel, create, register, start
from tests.platform import LivePlatform, wait_for

TEXTS = [
    "",
    " ",
    "\0",
    "-1",
    "../..",
    "1.1",
    "??",
    "AsAs",
    "season:x",
    "\x1b[31m",
    "名",
    "x" * 5000,
    "draw-1895",
]
NUMBERS = {
    Field.CPPTYPE_INT32: [-(2**31), -1, 0, 1, 2, 2**31 - 1],
    Field.CPPTYPE_INT64: [-(2**63), -1, 0, 1, 2, 2**63 - 1],
    Field.CPPTYPE_UINT64: [0, 1, 2**64 - 1],
    Field.CPPTYPE_ENUM: [-1, 0, 1, 2, 99],
    Field.CPPTYPE_DOUBLE: [float("nan"), float("inf"), -1.0, 0.0, 1e300],
    Field.CPPTYPE_BOOL: [False, True],
}
# They would take away the token that the test is using.
SELF_HARM = {"ReissueToken", "RevokeToken"}


def wild(descriptor, chance, known):
    def value(field):
        if field.message_type:
            return wild(field.message_type, chance, known)
        if field.name in known and chance.random() < 0.85:
            return known[field.name]
        if field.type == Field.TYPE_BYTES:
            return chance.choice(TEXTS).encode()
        return chance.choice(TEXTS if field.cpp_type == Field.CPPTYPE_STRING else NUMBERS[field.cpp_type])

    def filled(field):
        if field.message_type and field.message_type.GetOptions().map_entry:
            return {chance.choice(TEXTS): value(field.message_type.fields_by_name["value"])}
        return [value(field) for _ in range(chance.randrange(3))] if field.is_repeated else value(field)

    share = 3 / max(4, len(descriptor.fields))
    return {
        field.name: filled(field)
        for field in descriptor.fields
        if field.name in known or field.name in ("game", "settings", "join") or chance.random() < share
    }


def hands_played(platform, tournament_id):
    request = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    return platform.client().lobby.GetTournament(request).tournament.counts.hands


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """Not the shared one, since a wild request that is served may change anything."""
    with LivePlatform(tmp_path_factory.mktemp("platform"), environment={"POQUE_SIGN_UP": "open"}) as running:
        yield running


@pytest.fixture(scope="module")
def bystanders(platform):
    """House bots with stacks so deep that they play on until they are cancelled."""
    levels = [{"blind": 1, "hands": 10_000}]
    tournament_id = create(
        platform, game="bluff", stack=10**6, levels=levels, house_bots={"counts": {"caller": 2}}
    )
    start(platform, tournament_id)
    yield tournament_id
    cancel(platform, tournament_id)


@pytest.mark.parametrize("garbage", [b"\xff", b"\x0a\x05ab", b"\x08" + b"\xff" * 11])
def test_bytes_that_are_no_message_are_refused(platform, channel, garbage):
    assert {reason(call(channel, name, garbage, platform.director_token)) for name in METHODS} == {
        "MALFORMED_REQUEST"
    }


def test_a_message_over_the_limit_is_refused(platform, channel):
    request = lobby_pb2.GetTournamentRequest(tournament_id="x" * 5_000_000)
    assert call(channel, "GetTournament", request, platform.director_token).code == Code.RESOURCE_EXHAUSTED


@pytest.mark.long
def test_wild_requests_are_served_or_refused_with_a_reason_and_play_goes_on(
    platform, channel, bystanders, size
):
    chance, refused = random.Random(1895), set()
    for name in sorted(METHODS):
        tournament_id = create(platform)
        platform.client().lobby.Register(lobby_pb2.RegisterRequest(tournament_id=tournament_id))
        register(platform, tournament_id, "Opponent")
        known = {"tournament_id": tournament_id, "name": "draw-1895"}
        for attempt in range(size(6, 40)):
            if attempt == 3 and name not in ("StartTournament", "CancelTournament"):
                call(
                    channel,
                    "StartTournament",
                    request_class("StartTournament")(**{"tournament_id": tournament_id}),
                    platform.director_token,
                )
            token = platform.player("Expendable")[1] if name in SELF_HARM else platform.director_token
            request = request_class(name)(**wild(METHODS[name].input_type, chance, known))
            if isinstance(outcome := call(channel, name, request, token), Refusal):
                assert outcome.code not in (Code.INTERNAL, Code.UNAVAILABLE), f"{name}: {str(request)[:2000]}"
                assert outcome.reason.isupper() and outcome.message
                refused.add(name)
        call(
            channel,
            "CancelTournament",
            request_class("CancelTournament")(tournament_id=tournament_id),
            platform.director_token,
        )
    assert len(refused) > 0.9 * len(METHODS)

    before = hands_played(platform, bystanders)
    wait_for(lambda: hands_played(platform, bystanders) > before, "another hand")
