"""House bots are entries with no account. Each belongs to a crew, which one runner plays."""

from collections import Counter
from collections.abc import Sequence

from poque.tournament.machine import entries, ledger
from poque.tournament.machine.state import Entry, Tournament

# A crew is one stream, and fewer streams mean fewer messages.
CREW_SEATS = 1500


def enter(t: Tournament, strategies: Sequence[str]) -> list[Entry]:
    named = Counter(entry.strategy for entry in t.entries.values())
    bots = []
    for strategy in strategies:
        named[strategy] += 1
        bot = entries.new_entry(t, f"{strategy} {named[strategy]}")
        bot.bot, bot.strategy = True, strategy
        ledger.charge_entry(t, bot)
        bots.append(bot)
    t.counts.house_bots += len(bots)
    return bots


def form_crews(t: Tournament, bots: Sequence[Entry], seats_each: int = 1) -> None:
    """As few new crews as hold them, of even size. A runner never learns of a bot added to its crew."""
    crews = -(-len(bots) * seats_each // CREW_SEATS)
    for index, bot in enumerate(bots):
        bot.crew = t.counts.crew + 1 + index * crews // len(bots)
        t.crews[bot.crew] = t.crews.get(bot.crew, 0) + 1
    t.counts.crew += crews
