"""Random games, stakes and play, and stacked packs, for the tests of the rules and of histories."""

from poque.errors import BadInput
from poque.rules.actions import CALL, CHECK, DECLINE, FOLD, LOOK, Action
from poque.rules.cards import ALL_CARDS, parse_cards
from poque.rules.game_table import FORMS, PERIOD, RANKINGS
from poque.rules.games import GAMES, named_game, variant_of
from poque.rules.hand import Hand
from poque.rules.opening import forced_bets
from poque.rules.settings import CATEGORIES, LIMITS, OPENINGS, PERIOD_PACKS
from poque.rules.stakes import OPENINGS_WITH_BLINDS, Stakes
from poque.rules.stock import Stock

PERIOD_GAMES = {name: game for name, game in GAMES.items() if variant_of(game).rulebook == PERIOD}
MODERN_GAMES = {name: game for name, game in GAMES.items() if name not in PERIOD_GAMES}


class LiveHand(Hand):
    """A hand with its stock, which deals after each action."""

    def __init__(self, game, stakes, stacks, *, always_show=(), **choices):
        forced = forced_bets(game, stakes, stacks, **choices)
        super().__init__(game, stakes, stacks, forced, always_show=always_show)
        self.stock = Stock(self)

    def take_pack(self, order, luck=b""):
        self.stock.take_pack(order, luck)

    def act(self, player, action):
        super().act(player, action)
        self.stock.deal()


def random_mix(rng, name):
    custom = [*CATEGORIES[2:6], *rng.sample(CATEGORIES[6:], rng.randint(0, 4))]
    rng.shuffle(custom)
    choices = {
        "pack": PERIOD_PACKS,
        "ranking": [*RANKINGS, ["nothing", "pair", *custom]],
        "form": list(FORMS),
        "opening": OPENINGS,
        "limit": LIMITS,
        "raise_cap": ["none", 0, 1, 3],
        "mishaps": [0.2],
        **dict.fromkeys(("joker", "low_ace", "check", "straddle", "age_leads", "age_chooses"), (True, False)),
        "big_blind_ante": (True, False),
    }
    choices = {key: choices[key] for key in variant_of(GAMES[name]).rulebook.settings if key in choices}
    try:
        return named_game(
            name, {key: rng.choice(each) for key, each in choices.items() if rng.random() < 0.4}
        )
    except BadInput:
        return random_mix(rng, name)


def stakes_for(game, unit=5, ante=0):
    has_blind = game.opening in OPENINGS_WITH_BLINDS
    has_bring_in = game.opening == "bring-in"
    unit += has_bring_in
    stakes = Stakes(
        ante=ante if has_blind else ante or 1,
        blind=unit * has_blind,
        big_blind=2 * unit * (game.opening == "blinds"),
        min_bet=unit,
        big_bet=2 * unit * (game.limit == "fixed"),
        limit=20 * unit * (game.limit == "spread"),
        bring_in=max(1, unit // 3) * has_bring_in,
    )
    stakes.check(game)
    return stakes


def random_hand(rng, game):
    unit = rng.choice([1, 2, 5])
    players = rng.choice([game.max_seats, rng.randint(2, game.max_seats)])
    short = rng.choice([0, 0.2, 0.7])
    stacks = [rng.randint(1, 8 * unit) if rng.random() < short else 60 * unit for _ in range(players)]
    choices = {"straddle": rng.random() < 0.4, "age_blind": rng.choice([0, 0, 3 * unit, 999])}
    choices |= {"no_small_blind": rng.random() < 0.15, "always_show": rng.sample(range(players), 1)}
    return LiveHand(game, stakes_for(game, unit, rng.choice([0, 1, 3])), stacks, **choices)


def random_game(rng, number):
    """Every named game in turn, and as many mixes."""
    name = list(GAMES)[number % len(GAMES)]
    return random_mix(rng, name) if rng.random() < 0.5 else GAMES[name]


def random_action(rng, hand):
    options = hand.options()
    if options.discard:
        held = hand.seats[hand.turn].cards
        cards = rng.sample(held, min(len(held), rng.choice([0, 1, 2, 3, 4, 5, 5, 5])))
        return Action("discard", cards=tuple(cards))
    least, most = options.least_to, options.most_to
    bet = Action("raise", rng.choice([least, least, least, most, rng.randint(least, most)]))
    weights = {
        FOLD: options.fold,
        CHECK: 6 * options.check,
        CALL: 12 * bool(options.call),
        bet: 3 * bool(least),
    }
    weights |= {LOOK: options.look, DECLINE: options.look}
    return rng.choices(list(weights), list(weights.values()))[0]


def step(rng, hand):
    if hand.awaits == "cards":
        hand.take_pack(rng.sample(ALL_CARDS, 61), rng.randbytes(32))
    elif hand.awaits == "showdown":
        hand.settle_in_process()
    else:
        hand.act(hand.turn, random_action(rng, hand))


def play_out(rng, hand):
    while hand.awaits != "nothing":
        step(rng, hand)
    return hand


def stacked(*hands, then=""):
    """An order of the pack that deals these hands, and then these cards."""
    top = [card for cards in zip(*map(parse_cards, hands), strict=True) for card in cards] + parse_cards(then)
    return top + [card for card in ALL_CARDS if card not in top]
