"""Rebuys, the add-on and final deals: finding them in a stream, and sending a hook's answer."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from poque.client.blocking import Client
from poque.client.hooks import Deal, Offer
from poque.client.runner import PASSING
from poque.client.trouble import HookTrouble, Report
from poque.errors import Refusal
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import tournament_pb2 as api
from poque.v1.event_pb2 import Event
from poque.v1.settings_pb2 import AddOnSettings, RebuySettings

_CALL_S, _TRIES, _PAUSE_S = 5.0, 10, 0.5


class Question(NamedTuple):
    hook: str
    terms: Offer | Deal
    # They tell it from the hook's other questions, and are the same each time that it is told.
    numbers: tuple[int, ...]


def questions_in(event: Event, entry: api.Entry, tournament: api.Tournament) -> Iterator[Question]:
    """The entry and the tournament are as the event leaves them."""
    news, is_welcome, settings = event.tournament, event.HasField("welcome"), tournament.settings
    change = news.entry_changed.change if news.entry_changed.entry.number == entry.number else None

    def offer(terms: RebuySettings | AddOnSettings) -> Offer:
        cost = terms.cost if terms.HasField("cost") else settings.prizes.buy_in
        return Offer(cost, terms.chips or settings.stack, entry.chips, entry.rebuys)

    if change == api.ENTRY_CHANGE_REBUY_OFFERED or (is_welcome and entry.HasField("rebuy_deadline")):
        yield Question("rebuy", offer(settings.rebuys), (entry.re_entries, entry.rebuys))
    if change == api.ENTRY_CHANGE_ADD_ON_OFFERED or (is_welcome and entry.may_buy.add_on):
        yield Question("add_on", offer(settings.add_on), ())
    deal = tournament.final_deal if is_welcome else news.final_deal
    own = next((share for share in deal.shares if share.entry == entry.number), None)
    if deal.state == api.FINAL_DEAL_STATE_PROPOSED and own and not own.accepted:
        prizes, stacks = [each.prize for each in deal.shares], [each.chips for each in deal.shares]
        ladder = [*tournament.prizes, *[0] * len(prizes)][: len(prizes)]
        yield Question("final_deal", Deal(own.prize, own.chips, prizes, stacks, ladder), (deal.number,))


def send_answer(client: Client, tournament_id: str, question: Question, report: Report, *, yes: bool) -> None:
    """Repeating it buys nothing twice."""
    service, id = client.lobby, "/".join(map(str, ("sdk", question.hook, *question.numbers, yes)))
    call: Callable[..., object]
    if question.hook == "final_deal":
        number = question.numbers[0]
        answer = lobby.AnswerFinalDealRequest(
            tournament_id=tournament_id, request_id=id, number=number, accept=yes
        )
        call = partial(service.AnswerFinalDeal, answer)
    elif question.hook == "rebuy" and yes:
        call = partial(service.Rebuy, lobby.RebuyRequest(tournament_id=tournament_id, request_id=id))
    elif question.hook == "rebuy":
        call = partial(
            service.DeclineRebuy, lobby.DeclineRebuyRequest(tournament_id=tournament_id, request_id=id)
        )
    elif yes:
        call = partial(service.TakeAddOn, lobby.TakeAddOnRequest(tournament_id=tournament_id, request_id=id))
    else:
        return
    for tries_left in reversed(range(_TRIES)):
        try:
            call(timeout=_CALL_S)
            return
        except Refusal as refusal:
            if not tries_left or refusal.code not in PASSING:
                # A no that comes too late has had its way.
                if yes:
                    report(
                        HookTrouble("late", f"The answer of {question.hook} was refused. {refusal.message}")
                    )
                return
        time.sleep(_PAUSE_S)
