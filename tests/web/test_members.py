"""A director keeps the club's members in the browser."""

import io
import re
import secrets

import openpyxl
import pytest
from playwright.sync_api import expect

from poque.gateway.accounts.qr_codes import drawn
from poque.v1 import account_pb2, director_pb2, lobby_pb2
from poque.wire.exports import Sheet, csv_file
from tests.calls import refused
from tests.gateway.tournaments import create
from tests.web.audit import flaws
from tests.web.pages import button, press, saved, wait_for_notice

pytestmark = pytest.mark.full

LONGEST = "W" * 57


@pytest.fixture
def mark():
    """In each name of a test's own, since the platform has other tests' members too. No id or tag has it."""
    return f"q{secrets.randbelow(10**5):05}"


def make(platform, *wanted):
    return (
        platform.client().accounts.CreateAccounts(account_pb2.CreateAccountsRequest(accounts=wanted)).accounts
    )


def holder(platform, token):
    return platform.client(token).accounts.GetAccount(account_pb2.GetAccountRequest()).account


def upload(page, name, content):
    page.get_by_label("Roster file").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_a_roster_is_read_then_imported_and_its_links_are_handed_out(platform, visit, mark):
    known, _, bare, _ = make(
        platform,
        {"name": f"Known {mark}", "tag": f"known@{mark}.example"},
        {"name": f"Maiden {mark}", "tag": f"wed@{mark}.example"},
        {"name": f"Bare {mark}"},
        {"name": f"0 Gone {mark}"},
    )
    entries = {"roster": [{"account_id": known.account.id, "name": known.account.name}]}
    night = create(
        platform,
        name=f"Thursday {mark}",
        schedule={"cron": "0 19 * * 4", "first_date": "2091-01-01"},
        entries=entries,
    )
    director = platform.client()
    series_id = director.lobby.GetTournament(
        lobby_pb2.GetTournamentRequest(tournament_id=night)
    ).tournament.series_id
    new = [
        (f"Zoë {mark}", f"zoe@{mark}.example"),
        (f"=1+1 {mark}", "+44 1234"),
        (f"{LONGEST} {mark}", f"{'w' * 112}@{mark}.example"),
    ]
    old = [
        (f"Known {mark}", known.account.tag),
        (f"Wed {mark}", f"wed@{mark}.example"),
        (f"Bare {mark}", "77"),
    ]
    text = "Spring list\nName;Email\n" + "".join(f"{name};{tag}\n" for name, tag in new + old)

    # As on plain HTTP, which has no clipboard to write to.
    script = """delete Navigator.prototype.clipboard; window.print = () => (window.isPrinted = true);
        addEventListener("copy", () => (window.copied = document.activeElement.value));"""
    page = visit(f"/#token={platform.director_token}&club=members", script=script)
    page.get_by_role("link", name="Import a roster").click()
    page.get_by_label("Or paste names").fill(f"Ann {mark}\nAnn {mark}")
    press(page, "Read the list")
    expect(page.get_by_role("alert")).to_contain_text("The pasted list, line 2")
    expect(page.get_by_label("Or paste names")).to_have_value(f"Ann {mark}\nAnn {mark}")
    upload(page, "huge.csv", bytes(2 * 2**20 + 1))
    expect(page.get_by_role("alert")).to_contain_text("the most is 2,097,152")

    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Juniors")):
        sheet.append(["Name"])
        sheet.append([f"{sheet.title} {mark}"])
    book.save(workbook := io.BytesIO())
    upload(page, "club.xlsx", workbook.getvalue())
    expect(page.get_by_role("alert")).to_contain_text("Choose one with the field “Sheet”.")
    page.get_by_label("Sheet").fill("Juniors")
    page.keyboard.press("Enter")
    listed = page.get_by_role("region", name="In the list", exact=True).get_by_role("listitem")
    expect(listed).to_have_text([f"Juniors {mark}New"])

    # It is larger than a player's request may be.
    upload(page, "club.csv", text.encode("cp1252") + b"\n" * 70_000)
    expect(listed).to_contain_text(
        ["Zoë", "New", "New", "Unchanged", f"Was Maiden {mark}", "Gains this address"]
    )
    for words in (
        "read as windows-1252",
        "Line 1 is taken for a title",
        f"0 Gone {mark}",
        f"Thursday {mark}",
    ):
        expect(page.get_by_role("main")).to_contain_text(words)
    assert flaws(page) == []
    page.get_by_label("Encoding").select_option("windows-1251")
    expect(listed.first).to_contain_text("Zoл")
    page.get_by_label("Encoding").select_option("")
    page.get_by_label(f"Wed {mark}").select_option(label="A new member")
    expect(page.get_by_role("button", name="Import: add 4 members and change 1")).to_be_visible()
    page.get_by_label(f"Wed {mark}").select_option(index=1)
    assert holder(platform, bare.token).tag == ""
    press(page, "Import: add 3 members and change 2")

    heading = page.get_by_role("heading", name="3 invitations to hand out")
    expect(heading).to_be_visible()
    assert holder(platform, bare.token).tag == "77"
    page.get_by_role("link", name="Lobby", exact=True).click()
    page.reload()
    page.go_back()
    expect(heading).to_be_visible()
    expect(page.get_by_text("useless on a phone")).to_be_visible()
    expect(page.get_by_role("button", name=f"Add to its roster: Thursday {mark}")).to_be_visible()
    page.get_by_label("Search").fill(mark)
    assert flaws(page) == []
    page.get_by_label("The address that members open").fill("poker.example.org")
    expect(page.get_by_role("button", name="Save as CSV")).to_be_disabled()
    page.get_by_label("The address that members open").fill("https://poker.example.org")
    expect(page.get_by_text("useless on a phone")).to_have_count(0)

    file = saved(page, "Save as CSV")[1].decode()
    links = re.findall(r"https://poker\.example\.org/#token=[\w-]+", file)
    assert file == csv_file(
        Sheet(("name", "tag", "link"), [(*who, link) for who, link in zip(new, links, strict=True)])
    )
    assert [holder(platform, link.partition("=")[2]).name for link in links] == [name for name, _ in new]
    button(page, "Copy link for Zoë").click()
    wait_for_notice(page, "The link is copied.")
    assert page.evaluate("copied") == links[0]

    button(page, "QR code for W").click()
    expect(page.locator("dialog .qr-code path")).to_have_attribute("d", drawn(links[2:])[0].path)
    assert flaws(page) == []
    press(page, "Close")
    press(page, "Print cards")
    page.wait_for_function("() => window.isPrinted")
    page.emulate_media(media="print")
    expect(page.get_by_role("heading")).to_have_text([name for name, _ in new])
    assert [path.get_attribute("d") for path in page.locator(".qr-code path").all()] == [
        c.path for c in drawn(links)
    ]
    page.emulate_media(media="screen")

    press(page, f"Add to its roster: Thursday {mark}")
    page.get_by_role("dialog").get_by_label("=1+1").uncheck()
    assert flaws(page) == []
    press(page, "Enter 2 members")
    wait_for_notice(page, f"Thursday {mark} has 2 more members.")
    entered = director.lobby.ListEntries(lobby_pb2.ListEntriesRequest(tournament_id=night)).entries
    assert {entry.name for entry in entered} == {f"Known {mark}", new[0][0], new[2][0]}
    director.director.EndSeries(director_pb2.EndSeriesRequest(series_id=series_id))

    press(page, "Done")
    press(page, "Forget the links")
    expect(heading).to_have_count(0)
    assert page.evaluate("sessionStorage['poque.invitations']") is None


def test_a_member_is_added_changed_merged_and_erased(platform, visit, mark):
    steward, twin = make(
        platform,
        {"name": f"Steward {mark}", "role": "ROLE_DIRECTOR"},
        {"name": f"{LONGEST} {mark}", "tag": "w" * 128},
    )
    page = visit(f"/#token={steward.token}&club=members")
    dialog = page.get_by_role("dialog")
    rows = page.get_by_role("list", name="Members").get_by_role("listitem")

    def manage(name, choice, verb=None):
        button(page, f"^Manage {name}").click()
        press(dialog, choice)
        if verb:
            press(dialog, verb)
            expect(dialog).to_have_count(0)

    def newest_token():
        return re.findall(r"#token=([\w-]+)", saved(page, "Save as CSV")[1].decode())[-1]

    press(page, "Add a member")
    dialog.get_by_label("Name", exact=True).fill(f"Steward {mark}")
    press(dialog, "Add")
    expect(dialog.get_by_role("alert")).to_contain_text("has an account already")
    expect(dialog.get_by_label("Name", exact=True)).to_have_value(f"Steward {mark}")
    dialog.get_by_label("Name", exact=True).fill(f"Renée {mark}")
    press(dialog, "Add")
    first = newest_token()
    page.get_by_label("Search").fill(f"{mark} RENEE")
    expect(rows).to_have_count(1)
    page.get_by_label("Search").fill(mark)

    manage("Renée", "Change name or address")
    dialog.get_by_label("Name", exact=True).fill(f"Ada {mark}")
    dialog.get_by_label("Email").fill(f"ada@{mark}.example")
    press(dialog, "Save")
    manage("Ada", "Make a director", "Make a director")
    expect(rows.first).to_contain_text("Director")
    ada = holder(platform, first)
    assert (ada.name, ada.tag, ada.role) == (f"Ada {mark}", f"ada@{mark}.example", account_pb2.ROLE_DIRECTOR)

    manage("Ada", "Retire", "Retire")
    expect(rows).to_have_count(2)
    page.get_by_label("Show").select_option("Everyone")
    manage("Ada", "Bring back", "Bring back")
    expect(rows.first).not_to_contain_text("retired")
    manage("Ada", "Revoke link", "Revoke")
    expect(page.get_by_role("heading", name="to hand out")).to_have_count(0)
    with refused("TOKEN_INVALID"):
        holder(platform, first)

    press(page, "New links")
    dialog.get_by_label("Search").fill(mark)
    press(dialog, "Tick all 2")
    assert flaws(page) == []
    press(dialog, "Choose 2 members")
    press(dialog, "Make 2 new links")
    expect(page.get_by_role("heading", name="2 invitations to hand out")).to_be_visible()
    second = newest_token()
    assert holder(platform, second).id == twin.account.id

    button(page, "^Manage W").click()
    assert flaws(page) == []
    press(dialog, "Merge with another account")
    dialog.get_by_label("Search").fill(f"ada {mark}")
    dialog.get_by_role("radio", name=f"Ada {mark}").check()
    press(dialog, "Choose")
    dialog.get_by_role("group", name="Which one stays?").get_by_label("Ada").check()
    press(dialog, "Merge")
    expect(rows).to_have_count(2)
    assert holder(platform, newest_token()).merged_accounts == [twin.account.id]

    manage("Ada", "Erase")
    dialog.get_by_role("checkbox").check()
    press(dialog, "Erase")
    expect(rows).to_have_count(1)
    assert (
        platform.client().accounts.GetAccount(account_pb2.GetAccountRequest(account_id=ada.id)).account.erased
    )

    manage("Steward", "New link", "Make a new link")
    own = newest_token()
    assert own != steward.token and holder(platform, own).id == steward.account.id
    page.reload()
    expect(page.get_by_role("heading", name="1 invitation to hand out")).to_be_visible()
