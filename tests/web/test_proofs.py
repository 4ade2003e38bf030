"""The browser's own check of a hand: honest proofs pass, and each kind of tampering fails."""

import json
import re
import subprocess
import sys
import tomllib

import pytest
from playwright.sync_api import expect

from poque.history.write import to_toml
from poque.rules.games import GAMES
from poque.v1 import play_pb2
from tests.fairness.room import ORGANISER, SPECTATOR, Room, player
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import stay
from tests.web.histories import Tamperer, answer_of, plain, samples
from tests.web.pages import TURN, button, play_until, saved, seated, signed_in

pytestmark = pytest.mark.full

# As on plain HTTP.
NO_SUBTLE = "delete Crypto.prototype.subtle"
PACK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
PACK_EVENTS = ("table_state", "hand_began", "pack_committed", "cut_made", "pack_opened")
# Hears each case's live events and own cuts, and then checks its answers.
CHECK = """async (cases) => {
    const { witness, witnessCut } = await import("/static/proof/witness.js");
    const { verdictOn } = await import("/static/proof/verdict.js");
    const verdicts = [];
    for (const { tournamentId, live, ownCuts = [], answers } of JSON.parse(cases)) {
        for (const event of live) witness(tournamentId, event);
        for (const [commitment, cut] of ownCuts) witnessCut(tournamentId, 1, commitment, cut);
        for (const answer of answers) {
            const where = { tournamentId, table: 1, hand: answer.hand.number };
            const { files, ...verdict } = await verdictOn(answer, where);
            verdicts.push(verdict);
        }
    }
    return verdicts;
}"""
# Has the store's count jump, as if so many packs had been seen, and then sees one more.
SEE_MANY = """async (count) => {
    const { notePack, packsSeen } = await import("/static/proof/seen.js");
    const request = indexedDB.open("poque.seen");
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.transaction("packs", "readwrite").objectStore("packs").put({ order: count });
    notePack("later", 1, `${count}`, () => {});
    return (await packsSeen("t")).map((pack) => pack.order);
}"""


def heard(room):
    events = [event for event in room.events if event.WhichOneof("kind") in PACK_EVENTS]
    return [plain(event) for event in events if not event.HasField("table_state") or event is events[0]]


def in_history(edit):
    def change(answer):
        [(header, table)] = tomllib.loads(answer["phhs"]).items()
        edit(table)
        answer["phhs"] = to_toml(header, table)

    return change


def in_pack(edit):
    return in_history(lambda table: edit(table["_packs"][0]))


def in_cuts(edit):
    """In the proof and the replay alike."""

    def change(answer):
        in_pack(lambda pack: edit(pack["cuts"]))(answer)
        edit(next(event["packOpened"] for event in answer["events"] if "packOpened" in event)["cuts"])

    return change


def another_card(*parts):
    """In those parts of the answer, one of the viewer's cards becomes one that was not shown."""

    def change(answer):
        told = json.dumps(answer["events"])
        held = next(event["cardsReceived"] for event in answer["events"] if "cardsReceived" in event)[
            "cards"
        ][0]
        other = next(card for card in PACK if f'"{card}"' not in told)
        if "events" in parts:
            answer["events"] = json.loads(told.replace(f'"{held}"', f'"{other}"'))
        if "opened" in parts:
            answer["phhs"] = answer["phhs"].replace(f" {held} ", f" {other} ")
        if "actions" in parts:
            in_history(lambda t: t.update(actions=[line.replace(held, other) for line in t["actions"]]))(
                answer
            )

    return change


def spoil(items, key=0):
    items[key] = items[key][:-1] + ("1" if items[key].endswith("0") else "0")


def test_honest_hands_of_every_family_pass_and_a_dealer_who_cheats_live_is_caught(visit):
    page = visit("/", script=NO_SUBTLE)

    def verdicts(*cases):
        return page.evaluate(CHECK, json.dumps(cases))

    room, hands = samples()
    asked = [(hand, reader) for hand in hands for reader in (player(hand.entries[-1]), SPECTATOR, ORGANISER)]
    honest = verdicts(
        {"tournamentId": "t", "live": heard(room), "answers": [answer_of(room, *at) for at in asked]}
    )
    for (hand, reader), verdict in zip(asked, honest, strict=True):
        packs = hand.record.packs
        assert verdict["problem"] is None, (hand.record.order.number, reader)
        assert (verdict["promised"], verdict["cuts"]) == (len(packs), sum(len(pack.cuts) for pack in packs))
        assert verdict["cards"] or reader is SPECTATOR

    room = Room(cutting=1)
    first, second = (room.play(GAMES["holdem"], 3) for _ in range(2))
    live, answer = heard(room), answer_of(room, second, SPECTATOR)
    commitment = second.record.packs[0].commitment.hex()
    promise = next(
        at for at, event in enumerate(live) if event.get("packCommitted") == {"commitment": commitment}
    )
    another = {"table": 1, "packCommitted": {"commitment": "0" * 64}}
    reused = answer_of(room, first, SPECTATOR)
    reused |= {"phhs": reused["phhs"].replace("[1-1]", "[1-3]"), "hand": {"number": 3}}
    reseeded = answer_of(room, second, ORGANISER)
    in_pack(lambda pack: spoil(pack, "seed"))(reseeded)
    cheats = {
        "without first committing": {"live": live[:promise] + live[promise + 1 :]},
        "put a promised pack aside": {"live": [*live[:promise], another, *live[promise:]]},
        "lacks a cut that entry 99 made": {"ownCuts": [[commitment, {"entry": 99, "text": "mine"}]]},
        "used for another hand": {"answers": [reused]},
        "does not give the dealer's commitment": {"answers": [reseeded]},
    }
    cases = (
        {"tournamentId": words, "live": live, "answers": [answer]} | how for words, how in cheats.items()
    )
    for words, verdict in zip(cheats, verdicts(*cases), strict=True):
        assert words in verdict["problem"]

    assert page.evaluate(SEE_MANY, 9_999)[0] == 1
    assert page.evaluate(SEE_MANY, 10_004)[0] == 6


def test_a_hand_that_was_played_in_the_browser_verifies_until_its_answer_is_altered(
    platform, visit, arrange, tmp_path
):
    evening = arrange(game="draw-1895")
    me, page = seated(visit, evening, stay, script=NO_SUBTLE)
    rival, story, proof = evening.people[1], page.get_by_role("log"), page.locator(".proof")

    # The second hand's pack is promised as the first is dealt, so there is time for both to cut it.
    page.wait_for_selector(TURN)

    def cut_by_the_browser():
        events = list(rival.events)
        promised = [event.pack_committed.commitment or event.table_state.commitment for event in events]
        latest = next(filter(None, reversed(promised)), None)
        is_dealt = any(event.HasField("cards_received") or event.table_state.cards for event in events)
        return is_dealt and any(event.cut_made.commitment == latest for event in events) and latest

    commitment = wait_for(cut_by_the_browser, "the browser's cut")
    rival.client.play.CutPack(
        play_pb2.CutPackRequest(tournament_id=evening.id, table=1, commitment=commitment, text="Rival")
    )
    play_until(page, story.get_by_role("link", name="Replay").nth(1))
    story.get_by_role("link", name="Replay").nth(1).click()
    expect(proof).to_contain_text("The proof verifies")
    page.reload()
    expect(proof.get_by_role("listitem")).to_have_text(
        [
            "What is opened gives the dealer's commitment.",
            "The 12 cards shown are opened ones, from the top of the pack after 2 cuts.",
            "This browser saw this commitment before the deal, and your own cut is in the proof.",
        ]
    )
    expect(proof).to_contain_text("The order of dealing is not checked here. For that, run poque verify")
    assert flaws(page) == []

    for name, words in (("hand.phhs", "Save the history"), ("seen.jsonl", "Save what this browser saw")):
        (tmp_path / name).write_bytes(saved(page, words)[1])
    verify = [sys.executable, "-m", "poque", "verify", "hand.phhs", "--seen", "seen.jsonl", "--json"]
    report = json.loads(subprocess.check_output(verify, cwd=tmp_path))
    assert (report["verified"], report["witnessed"], report["cuts"]) == (True, 1, 2)

    forger = Room(secret=b"f" * 32, tournament_id=evening.id)
    forged = answer_of(forger, [forger.play(GAMES["draw-1895"], 2) for _ in range(2)][-1], ORGANISER)
    mine = me.entry.number

    def drop_mine(cuts):
        cuts[:] = [cut for cut in cuts if cut["entry"] != mine]

    def change_rivals(cuts):
        next(cut for cut in cuts if cut["entry"] != mine)["text"] = "Other"

    unbound = "does not give the dealer's commitment"
    tamperer = Tamperer(page)
    for change, words in (
        (another_card("events", "actions", "opened"), unbound),
        (another_card("events"), "which the proof does not open"),
        (another_card("actions"), "which the replay does not show"),
        (in_pack(lambda pack: spoil(pack["opened"])), unbound),
        (in_pack(lambda pack: spoil(pack["covers"])), unbound),
        (in_pack(lambda pack: pack["covers"].pop()), unbound),
        (in_pack(lambda pack: spoil(pack, "commitment")), unbound),
        (lambda answer: answer.update(forged), "saw the hand dealt under another commitment"),
        (in_pack(lambda pack: drop_mine(pack["cuts"])), "do not have the same packs and cuts"),
        (in_cuts(drop_mine), f"lacks a cut that entry {mine} made"),
        (in_cuts(change_rivals), f"lacks a cut that entry {rival.entry.number} made"),
        (
            in_cuts(lambda cuts: cuts.append({"entry": 7, "text": "Late"})),
            "entry 7 that was not shown at the deal",
        ),
        (in_history(lambda table: table.pop("_packs")), "gave no proof"),
        (lambda answer: answer.update(phhs="[broken"), "cannot be read"),
        (lambda answer: answer.update(verified=False, problem="Out of order."), "itself says: Out of order."),
    ):
        tamperer.reopen(change)
        expect(proof).to_contain_text(re.compile(f"The proof fails.*{words}"))

    # A browser that saw nothing can tell a changed cut by where the cards then lie, but not a whole forgery.
    stranger = signed_in(visit, platform.player("Onlooker")[1], page.url)
    proof = stranger.locator(".proof")
    expect(proof).to_contain_text("The proof verifies")
    tamperer = Tamperer(stranger)
    tamperer.reopen(in_cuts(change_rivals))
    expect(proof).to_contain_text(re.compile("The proof fails.*below the cards that were dealt"))
    tamperer.reopen(lambda answer: answer.update(forged))
    expect(proof).to_contain_text(
        "did not see this commitment before the deal, so you have only the platform's word"
    )
    expect(button(stranger, "Save what this browser saw")).to_have_count(0)
