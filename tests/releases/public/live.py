"""The JSON and exit statuses of the commands that call a platform."""

import threading
from pathlib import Path

from poque.client import Turn, connect, take_seat
from tests.releases.public.terminal import Transcript, ask, until

# No turn runs out, so nothing happens but what the commands do.
_EVENING = """name = "Evening"
game = "draw-1895"
clock = { turn_seconds = 3600 }
entries = { late_levels = 1, re_entries = 1 }
house_bots = { fill_to = 3, strategy = "caller" }
rebuys = { levels = 1 }
add_on = { chips = 300 }
"""
_HEADS_UP = """name = "Heads up"
game = "bluff"
clock = { turn_seconds = 3600, between_hands_seconds = 0.2 }
"""
_SERIES = """name = "Yearly"
game = "bluff"
pace = "fast"
schedule = { cron = "@yearly" }
structure = { level_hands = 1, rise = 3 }
house_bots = { counts = { caller = 2, random = 1 } }
"""


def outputs():
    poque = Transcript()
    ann, bob = _accounts(poque)
    _an_evening(poque, ann, bob)
    _a_final_deal(poque, ann, bob)
    _a_series(poque)
    poque.json("account ledger", ann)
    poque.json("account show", ann)
    poque.json("tournament list")
    return poque


def _accounts(poque):
    tokens = [poque.json(f"account create {name}")["token"] for name in ("Ann", "Bob")]
    for line in ("sign-up Walk-in --bot", "reissue Walk-in", "revoke Walk-in", "list", "create ann"):
        poque.json(f"account {line}")
    poque.json("account show Ann", "pq_unknown")
    Path("club.csv").write_text("name,email\nCy,cy@example.org\n")
    poque.json("roster import club.csv")
    poque.columns("poque roster import --csv", poque.status("roster import club.csv --csv").out)
    Path("club.csv").write_text("name\nDi\n")
    poque.status("roster import club.csv --tokens tokens.csv --links https://club.example")
    saved = Path("tokens.csv").read_text("utf-8")
    poque.columns("poque roster import --tokens", saved)
    if "https://club.example/#token=pq_" in saved:
        poque.add("poque roster import --links URL: gives URL/#token=TOKEN")
    return tokens


def _an_evening(poque, ann, bob):
    def act(line, token=None):
        """Each prints a tournament or an entry, whose depths `show` and `tables` pin."""
        verb, _, rest = line.partition(" ")
        poque.json(f"tournament {verb} Evening {rest}".strip(), token, depth=1)

    Path("evening.toml").write_text(_EVENING)
    poque.json("tournament create evening.toml", depth=1)
    for line in ("register", "withdraw", "register", "choose --straddle", "start --reason Mine"):
        act(line, ann)
    for line in ("add-player Bob", "edit evening.toml", "start", "pause --reason Supper", "add-time 5"):
        act(line)
    act("announce Welcome")
    act("add-bots 2 --strategy caller")
    for line in ("rebuy", "back", "re-enter"):
        act(line, bob)
    poque.json("tournament show Evening", ann)
    poque.json("tournament tables Evening")
    act("set-level 2")
    act("add-on", bob)
    for line in ("disqualify Bob", "withdraw-player Ann", "resume", "cancel"):
        act(line)
    poque.json("tournament record Evening")
    poque.json("tournament show Nowhere")


def _a_final_deal(poque, ann, bob):
    def reckoned():
        return ask(f"tournament show {deal}")["final_deal"]["shares"]

    Path("deal.toml").write_text(_HEADS_UP)
    deal = poque.names["deal"] = ask("tournament create deal.toml")["id"]
    for token in (ann, bob):
        ask(f"tournament register {deal}", token)
        # A deal waits for the hand to end, and lapses in two turns' time. So turns are long, and are played.
        seat = (connect(token=token), deal, Turn.default)
        threading.Thread(target=take_seat, args=seat, daemon=True).start()
    ask(f"tournament start {deal}")
    # Its shares are reckoned when the hand in play ends, which may be before the answer or after.
    poque.status("tournament propose-deal {deal} --by icm --json", bob)
    until(reckoned, "the first deal's shares")
    poque.json("tournament decline-deal {deal}", ann, depth=1)
    ask(f"tournament propose-deal {deal} --by chips", ann)
    until(reckoned, "the second deal's shares")
    poque.json("tournament accept-deal {deal} 2", ann)
    ask(f"tournament accept-deal {deal} 2", bob)


def _a_series(poque):
    Path("series.toml").write_text(_SERIES)
    first = poque.names["first"] = poque.json("tournament create series.toml", depth=1)["id"]
    ask(f"tournament start {first}")
    until(lambda: ask("series show Yearly")["finished_tournaments"], "the series to count its first")
    until(lambda: ask("series show Yearly")["next_tournament_id"] not in ("", first), "its second")
    until(lambda: any("random" in line["name"] for line in ask("ratings")), "the ratings")
    for line in ("ratings", "series standings Yearly", "series show Yearly", "tournament results {first}"):
        poque.json(line)
    for line in ("list", "edit Yearly series.toml", "skip Yearly", "end Yearly"):
        poque.json(f"series {line}", depth=1)
    poque.json("tournament watch {first}", depth=1)
    for line in ("series standings Yearly --csv", "tournament results {first} --csv"):
        poque.columns(f"poque {line}", poque.status(line).out)
    poque.json("tournament export {first} results.csv")
    poque.columns("results.csv", Path("results.csv").read_text("utf-8"))
    poque.json("tournament export {first} results.json")
    poque.file("results.json", Path("results.json").read_text("utf-8"))
