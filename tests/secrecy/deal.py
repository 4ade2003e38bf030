"""Who may know which card when, by the rulebook, from the organiser's history of one hand."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from hashlib import shake_256

from poque.fairness.verify import verify_hand
from poque.history.fields import read_fields
from poque.rules.cards import ALL_CARDS, NAMES
from tests.secrecy.search import cards_in

# By form: which of the cards dealt to a player lie face up, counted from 0.
FACE_UP = {"stud": (1, 2, 3, 4), "seven-stud": (2, 3, 4, 5)}
FACE_UP |= dict.fromkeys(("flat", "draw", "holdem", "omaha", "triple-draw", "badugi"), ())

EVERYONE = "everyone"
# What moves a hand on, besides a player's move, which goes by their entry.
PACK, END = "a pack", "the end"


@dataclass(frozen=True)
class Dealt:
    """A card's leaving the stock. After a reshuffle it may leave again, for someone else."""

    card: str
    entry: int | None  # None for the board
    deal: int  # from 0, with misdeals
    again: bool
    in_draw: bool


@dataclass
class Moment:
    """The time from one cause to the next."""

    cause: int | str
    sights: set = field(default_factory=set)  # of (an entry or EVERYONE, Dealt)

    def seen_by(self, viewer):
        return {dealt for who, dealt in self.sights if who in (viewer, EVERYONE)}


def _as_it_happened(actions, *, is_standard):
    """The lines' positions. Standard PHH puts a draw's discards first, but each player was served at once."""
    order, unserved = [], {}
    for position, words in enumerate(map(str.split, actions)):
        if words[1] == "dh" and words[2] in unserved:
            order.insert(order.index(unserved.pop(words[2])) + 1, position)
        else:
            order.append(position)
            if is_standard and words[1] == "sd" and words[2:]:
                unserved[words[0]] = position
    return order


class TrueDeal:
    def __init__(self, history):
        assert verify_hand(history).is_audit, "only the seeds tell the true deal"
        self.history, self.entries = history, history["_entries"]
        self.game = read_fields(history).game
        self.moments = [Moment("the beginning")]
        # For each line of `actions`: its player's entry, and the moment in which it falls.
        self.lines = [None] * len(history["actions"])
        self.deals = 0
        self._new_cards()
        for position in _as_it_happened(history["actions"], is_standard="ante_trimming_status" in history):
            self._mishaps_after(position)
            line, *later = history["actions"][position:]
            self.lines[position] = self._follow(line, later), self.moments[-1]
        self._mishaps_after(len(history["actions"]))
        self._end()

    def entry_of(self, player):
        return player and self.entries[int(player[1:]) - 1]

    def ever_seen_by(self, viewer):
        return set().union(*(moment.seen_by(viewer) for moment in self.moments))

    def may_be_opened(self, pack, viewer):
        """The cards that a proof may open in one pack. Those after the last deal's are reshuffles."""
        seen = [dealt for dealt in self.ever_seen_by(viewer) if dealt.deal == min(pack, self.deals - 1)]
        if pack >= self.deals:
            return {dealt.card for dealt in seen if dealt.in_draw}
        unused = {NAMES[card] for card in ALL_CARDS if card not in self.game.cards}
        return {dealt.card for dealt in seen if not dealt.again} | unused

    def secrets(self):
        """The seeds, in halves, and the cards' salts, as docs/fair-dealing.md derives them."""
        for pack in self.history["_packs"]:
            salts = shake_256(b"poque/1 salts\n" + bytes.fromhex(pack["seed"])).hexdigest(16 * 61)
            digits = pack["seed"] + salts
            yield from (digits[at : at + 32] for at in range(0, len(digits), 32))

    def _follow(self, line, later):
        match line.split():
            case ["d", "db", cards]:
                for card in cards_in(cards):
                    self._leaves_stock(card, None, EVERYONE)
                return None
            case ["d", "dh", player, cards]:
                self._deal_to(self.entry_of(player), cards_in(cards))
            case [player, "sd", *cards]:
                self._discard(self.entry_of(player), cards_in("".join(cards)))
            case [player, "f"]:
                self._fold(self.entry_of(player))
            case [player, "cc" | "pb"]:
                self._next(self.entry_of(player))
            case [player, "cbr", _]:
                self._next(self.entry_of(player))
                self._first_bettor = self._first_bettor or self.entry_of(player)
            case [player, "sm", _] if any(line.startswith("d ") for line in later):
                assert all(line.split()[1] in ("dh", "db", "sm") for line in later), "betting is not over"
                self._show(self._held[self.entry_of(player)])
            case [player, "sm", *_]:
                # The rules say whose cards are shown, not this line.
                self._end()
            case _:
                raise AssertionError(f"Say here who sees the cards of {line!r}.")
        return self.entry_of(player)

    def _deal_to(self, entry, cards):
        # Only a deal's first cards come more than one at a time, the draw apart.
        if entry == self.entries[0] and len(cards) > 1 and not self._in_draw:
            self._open_pack()
        for card in cards:
            is_up = len(self._got[entry]) in FACE_UP[self.game.form]
            dealt = self._leaves_stock(card, entry, EVERYONE if is_up else entry)
            self._got[entry].append(dealt)
            self._held[entry].append(dealt)

    def _discard(self, entry, cards):
        now = self._next(entry)
        self._in_draw = True
        if cards:
            # No one can tell whether a card that was faced in dealing has been kept.
            now.sights -= {(EVERYONE, dealt) for dealt in self._held[entry]}
            now.sights |= {(entry, dealt) for dealt in self._held[entry]}
        self._held[entry] = [dealt for dealt in self._held[entry] if dealt.card not in cards]

    def _fold(self, entry):
        self._next(entry)
        self._still_in.remove(entry)
        for card in self._looked.pop(entry, ()):
            self._leaves_stock(card, entry, entry)

    def _mishaps_after(self, position):
        for mishap in self.history.get("_mishaps", []):
            if mishap["after"] != position:
                continue
            entry, cards = self.entry_of(mishap.get("player")), cards_in(mishap.get("cards", ""))
            match mishap["kind"]:
                case "faced-in-pack" | "extra-to-several":
                    self._open_pack()
                case "faced-in-dealing":
                    [faced] = [dealt for dealt in self._held[entry] if [dealt.card] == cards]
                    self._show([faced])
                case "exposed-in-draw":
                    for card in cards:
                        self._leaves_stock(card, entry, EVERYONE)
                case "too-many" | "too-few" if "looked" in mishap:
                    self._looked[entry] = cards_in(mishap["looked"])
                case "too-many" | "too-few":
                    # Declining is a move with no line, and the right cards come only after it.
                    self._next(entry)
                case kind:
                    assert kind == "extra-to-one", f"Say here who sees the cards of {kind}."

    def _end(self):
        if self.moments[-1].cause == END:
            return
        self._next(END)
        if len(self._still_in) > 1:
            mucked = {self.entry_of(line[:-3]) for line in self.history["actions"] if line.endswith(" sm")}
            for entry in set(self._still_in) - mucked:
                self._show(self._held[entry])
        if openers := cards_in(self.history.get("_openers", "")):
            self._show(self._openers(openers))

    def _openers(self, named):
        """The history names them, and they must be the opener's first cards, with no odd card."""
        assert self.game.opening in ("jacks", "forced-jacks")
        first = [dealt for dealt in self._got[self._first_bettor or self._still_in[0]] if not dealt.in_draw]
        cards = [dealt.card for dealt in first]
        assert set(named) <= set(cards)
        ranks = Counter(card[0] for card in cards)
        # A joker makes a pair of any card, and a straight, a flush or a royal takes all five.
        if "Xx" not in cards and max(ranks.values()) > 1 and ranks != Counter("AAAAK"):
            assert all(ranks[card[0]] > 1 for card in named)
        return [dealt for dealt in first if dealt.card in named]

    def _open_pack(self):
        self.moments.append(Moment(PACK))
        self.deals += 1
        self._new_cards()

    def _new_cards(self):
        self._got, self._held, self._looked = defaultdict(list), defaultdict(list), {}
        self._left_stock, self._still_in = set(), list(self.entries)
        self._in_draw, self._first_bettor = False, None

    def _leaves_stock(self, card, entry, seen_by):
        dealt = Dealt(card, entry, self.deals - 1, card in self._left_stock, self._in_draw)
        self._left_stock.add(card)
        self.moments[-1].sights.add((seen_by, dealt))
        return dealt

    def _show(self, cards):
        self.moments[-1].sights |= {(EVERYONE, dealt) for dealt in cards}

    def _next(self, cause):
        self.moments.append(Moment(cause, set(self.moments[-1].sights)))
        return self.moments[-1]
