"""A player's token reaches none of the organiser's acts, whatever a page would offer."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from poque.web.server import STATIC
from tests.gateway.rpcs import METHODS
from tests.gateway.test_access import PUBLIC
from tests.web.envelopes import ENVELOPED, envelope, envelopes
from tests.web.test_bridge import post

PROTOS = Path(__file__).parents[2] / "protos/poque/v1"
FOR_DIRECTORS = re.compile(r"for directors|only a director may call", re.IGNORECASE)


def called_by_the_organisers_pages():
    """A script may give a method's name whole, or apart from its service's."""
    scripts = [*(STATIC / "club").rglob("*.js"), *STATIC.rglob("direct*.js"), *STATIC.rglob("direct*/*.js")]
    words = {word for file in scripts for word in re.findall(r'["/`](\w+)["`]', file.read_text())}
    return words & METHODS.keys()


def said_to_be_for_directors():
    names = set()
    for file in PROTOS.glob("*.proto"):
        text = re.sub(r"\n *// ?", " ", file.read_text())
        for comment, body in re.findall(r"(.*)\nservice \w+ \{(.*(?:\n[^}].*)*)", text):
            rpcs = re.findall(r"((?s:.*?))\brpc (\w+)\([^;]*;", body)
            names |= {name for own, name in rpcs if FOR_DIRECTORS.search(f"{comment} {own}")}
    return names


def test_a_players_token_reaches_none_of_the_organisers_acts(platform, arrange):
    evening = arrange(game="bluff")
    other, player = evening.enter("Bo"), evening.enter("Ada")
    called, promised = called_by_the_organisers_pages(), said_to_be_for_directors()
    assert {"StartTournament", "EraseAccount", "UpdatePlatformSettings"} <= called & promised
    assert {"SendTestNotice", "ListRollCall"} <= promised and promised.isdisjoint(PUBLIC)
    # The pages also read what any member may, and that is all that they do as a member.
    assert all(name.startswith(("Get", "List", "Watch", "Rank")) for name in called & PUBLIC)

    before = evening.tournament().settings, other.entry
    values = {
        **dict.fromkeys(("accountId", "intoAccountId"), other.entry.account_id),
        **{"tournamentId": evening.id, "entry": other.entry.number, "table": 1, "hand": 1},
        **{"viewpoint": "VIEWPOINT_ORGANISER", "reason": "Because"},
    }
    outcomes = {}
    for name in (called | promised) - PUBLIC:
        method = METHODS[name]
        fields = {field.json_name for field in method.input_type.fields}
        request = {key: value for key, value in values.items() if key in fields}
        path = f"{method.containing_service.name}/{name}"
        *answers, (_, end) = envelopes(post(platform, path, envelope(request), player.token, ENVELOPED))
        plain = post(platform, path, json.dumps(request), player.token)
        outcomes[name] = (answers, end.get("error", {}).get("code"), plain.status)
    assert {name: each for name, each in outcomes.items() if each != ([], "permission_denied", 403)} == {}
    assert (evening.tournament().settings, other.entry) == before


@pytest.mark.full
def test_the_organisers_pages_turn_a_player_away(platform, visit):
    page = visit(f"/#token={platform.player('Ada')[1]}&club")
    expect(page.get_by_role("alert")).to_have_text("This page is for the club's directors.")
    expect(page.get_by_role("link", name="Club", exact=True)).to_have_count(0)
    addresses = page.evaluate(
        """import("./static/lib/links.js").then(({ to }) =>
            Object.values(to.club).map((each) => (each.call ? each("series", "x") : each)))"""
    )
    routes = re.findall(r'\[\s*/(.*)/,\s*"club/', (STATIC / "routes.js").read_text())
    assert routes and all(any(re.match(route, each) for each in addresses) for route in routes)
    for address in reversed(addresses):
        page.evaluate("document.querySelector('main [role=alert]').textContent = ''")
        page.goto(f"/{address}")
        expect(page.get_by_role("alert")).to_have_text("This page is for the club's directors.")
    assert [request.url for request in page.sent if "/static/club/" in request.url] == []
