"""Hands from their orders, and actions to and from their messages."""

from poque.errors import Code, Refusal, nearest
from poque.internal.v1.table_pb2 import HandOrder
from poque.rules.actions import Action, Kind
from poque.rules.cards import BY_NAME, NAMES, Card
from poque.rules.hand import Hand
from poque.rules.opening import forced_bets
from poque.rules.versions import known_version
from poque.v1 import table_pb2 as api
from poque.wire.game import game_from_proto, stakes_from_proto

KINDS: dict[Kind, api.ActionKind.ValueType] = {
    "fold": api.ACTION_KIND_FOLD,
    "check": api.ACTION_KIND_CHECK,
    "call": api.ACTION_KIND_CALL,
    "raise": api.ACTION_KIND_RAISE,
    "discard": api.ACTION_KIND_DRAW,
    "decline": api.ACTION_KIND_DECLINE,
    "look": api.ACTION_KIND_LOOK,
}
_PLAIN = {number: Action(kind) for kind, number in KINDS.items()}


def hand_from_order(order: HandOrder) -> Hand:
    known_version(order.rules_version)
    game, stakes, players = game_from_proto(order.game), stakes_from_proto(order.stakes), order.players
    stacks = [player.stack for player in players]
    forced = forced_bets(
        game,
        stakes,
        stacks,
        straddle=players[1].straddle,
        age_blind=players[0].blind,
        no_small_blind=order.no_small_blind,
    )
    always_show = [place for place, player in enumerate(players) if player.always_show]
    return Hand(game, stakes, stacks, forced, always_show=always_show)


def action_from_proto(message: api.Action) -> Action:
    """Refuses a message that is no action at all. Whether it is legal is for the rules to say."""
    action = _PLAIN.get(message.kind)
    if action is None:
        raise _bad_action("Set the action's `kind`, to one that the turn's options allow.")
    raise_to, discards = message.raise_to, message.discards
    if not raise_to and not discards:
        return action
    if raise_to and action.kind != "raise":
        raise _bad_action("Only a raise takes `raise_to`.")
    if discards and (action.kind != "discard" or len(discards) > 5):
        raise _bad_action("Only a draw takes `discards`, and at most five.")
    return Action(action.kind, raise_to, tuple(map(_card, discards)))


def fault_in(message: api.Action) -> api.FaultKind.ValueType:
    """What the action stands in for, if anything. A kind from a later release counts as an error."""
    fault = message.stands_in_for
    if fault == api.FAULT_KIND_TIMEOUT:
        raise _bad_action(
            "`stands_in_for` is an error or an illegal answer. Only the table says who timed out."
        )
    return fault if fault in (api.FAULT_KIND_UNSPECIFIED, api.FAULT_KIND_ILLEGAL) else api.FAULT_KIND_ERROR


def action_to_proto(action: Action) -> api.Action:
    discards = [NAMES[card] for card in action.cards]
    return api.Action(kind=KINDS[action.kind], raise_to=action.to, discards=discards)


def _card(name: str) -> Card:
    if name not in BY_NAME:
        raise _bad_action(f"{name[:10]!r} is not a card.{nearest(name[:10], BY_NAME)}")
    return BY_NAME[name]


def _bad_action(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, "BAD_ACTION", message)
