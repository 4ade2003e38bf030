import pytest

from poque.acpc.definition import definition_of, read_definition, scale_between
from poque.errors import BadInput
from tests.acpc.leagues import league_of

CARDS = "numSuits = 4\nnumRanks = 13\nnumHoleCards = 2\nnumBoardCards = 0 3 1 1\nEND GAMEDEF\n"
LIMIT = (
    "GAMEDEF\nlimit\nnumPlayers = 2\nnumRounds = 4\nblind = 10 5\nraiseSize = 10 10 20 20\n"
    f"firstPlayer = 2 1 1 1\nmaxRaises = 3 4 4 4\n{CARDS}"
)
NO_LIMIT = (
    "GAMEDEF\nnolimit\nnumPlayers = 2\nnumRounds = 4\nstack = 20000 20000\nblind = 100 50\n"
    f"firstPlayer = 2 1 1 1\n{CARDS}"
)
DEEP = {"league": {"stack": 200}}


@pytest.fixture
def scale(tmp_path):
    def scale(text, *game, encoding="utf-8", **more):
        (file := tmp_path / "agent.game").write_bytes(text.encode(encoding))
        return scale_between(definition_of(league_of(*game, **more)), read_definition(file), file)

    return scale


def test_a_league_can_be_the_competitions_own_game():
    assert definition_of(league_of(**DEEP)).text == NO_LIMIT
    assert definition_of(league_of("limit-holdem", levels=[{"big_blind": 10}])).text == LIMIT
    leagues = (
        league_of(**DEEP),
        league_of("limit-holdem"),
        league_of(),
        league_of("limit-holdem", league={"stack": 23}),
    )
    assert [definition_of(league).is_standard for league in leagues] == [True, True, False, False]


def test_an_agent_may_count_in_other_chips(scale):
    assert scale(NO_LIMIT, **DEEP) == scale(LIMIT, "limit-holdem") == 1
    assert scale(NO_LIMIT, levels=[{"big_blind": 2}], **DEEP) == 50
    typed = "# ours\r\n" + NO_LIMIT.upper().replace(" = ", "\t").replace("\n", "  \r\n") + "anything"
    assert scale(typed, encoding="utf-16", **DEEP) == 1


@pytest.mark.parametrize(
    ("text", "league", "cause"),
    [
        (NO_LIMIT, {}, "stack = 20000 20000, but the league has 10000 10000. .* under .league."),
        (LIMIT, {}, "is limit, but the league is nolimit"),
        (NO_LIMIT, {"levels": [{"big_blind": 200}], **DEEP}, "could fall between .* big_blind = 100"),
        (LIMIT.replace("3 4 4 4", "3 3 4 4"), {"game": "limit-holdem"}, "maxRaises = 3 3 4 4.*raise_cap"),
        (LIMIT, {"game": "limit-holdem", "league": {"stack": 10}}, "stack = none, .* 100 100 in the agent's"),
        (NO_LIMIT.replace("100 50", "50 100"), DEEP, "blind = 50 100, but the league has 100 50"),
        (NO_LIMIT.replace("blind", "blinds"), DEEP, "line 6: .* Did you mean 'blind'"),
        (NO_LIMIT.replace("20000 ", "20,000 "), DEEP, "line 5: stack takes whole numbers"),
        ("", DEEP, "gives no blind"),
    ],
)
def test_a_definition_that_does_not_agree_is_refused_with_the_cause(scale, text, league, cause):
    with pytest.raises(BadInput, match=cause):
        scale(text, **league)


@pytest.mark.parametrize(
    ("league", "cause"),
    [
        ({"format": "freezeout"}, "is no league"),
        *(({"game": game}, f"its game is {game}") for game in ("omaha", "short-deck", "modern-draw", "razz")),
        ({"rules": {"limit": "pot"}}, "has a pot limit"),
        ({"levels": [{"big_blind": 100, "ante": 100}]}, "no ante"),
        ({"levels": [{"big_blind": 100, "min_bet": 200}]}, "min_bet is 200"),
        ({"game": "limit-holdem", "rules": {"raise_cap": 0}}, "raise_cap is 0"),
    ],
)
def test_a_league_that_no_agent_could_play_is_refused_with_the_cause(league, cause):
    with pytest.raises(BadInput, match=cause):
        definition_of(league_of(**league))
