"""A player's commands of `poque tournament`: all that he does outside a hand."""

from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.find import coming, open_late
from poque.cli.organise.tournament.director import acting_on, report_entry
from poque.cli.render.output import Json, print_json, say
from poque.cli.render.tournaments import Which, deal_lines, night_words
from poque.cli.request import request
from poque.client import connect
from poque.client.abilities import own_abilities
from poque.errors import BadInput
from poque.v1 import lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import AddOnSettings, RebuySettings
from poque.wire.data import as_data
from poque.words import counted

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Take part")


class Method(StrEnum):
    ICM = "icm"
    CHIPS = "chips"


@_command()
def register(which: Which, json: Json = False) -> None:
    """Enter a tournament."""
    with acting_on(which, open_late, coming) as (client, tournament):
        asked = request(
            lobby_pb2.RegisterRequest, tournament_id=tournament.id, abilities=own_abilities(leagues=True)
        )
        report_entry(tournament, client.lobby.Register(asked).entry, json=json)


@_command()
def withdraw(which: Which, json: Json = False) -> None:
    """Leave before the start, and have the buy-in back."""
    with acting_on(which) as (client, tournament):
        asked = request(lobby_pb2.WithdrawRequest, tournament_id=tournament.id)
        report_entry(tournament, client.lobby.Withdraw(asked).entry, json=json)


@_command()
def re_enter(which: Which, json: Json = False) -> None:
    """Enter again after going out, or in place of a rebuy that is offered."""
    with acting_on(which) as (client, tournament):
        asked = request(lobby_pb2.ReEnterRequest, tournament_id=tournament.id)
        report_entry(tournament, client.lobby.ReEnter(asked).entry, json=json)


@_command()
def rebuy(which: Which, json: Json = False) -> None:
    """Buy more chips."""
    client = connect()
    tournament = find.tournament(client, which)
    entry = client.lobby.Rebuy(request(lobby_pb2.RebuyRequest, tournament_id=tournament.id)).entry
    _report_purchase(tournament, entry, tournament.settings.rebuys, json=json)


@_command()
def decline_rebuy(which: Which, json: Json = False) -> None:
    """With no chips, go out now and not when the offer of a rebuy lapses."""
    with acting_on(which) as (client, tournament):
        asked = request(lobby_pb2.DeclineRebuyRequest, tournament_id=tournament.id)
        report_entry(tournament, client.lobby.DeclineRebuy(asked).entry, json=json)


@_command()
def add_on(which: Which, json: Json = False) -> None:
    """Take the add-on, which is offered when the rebuys end."""
    client = connect()
    tournament = find.tournament(client, which)
    entry = client.lobby.TakeAddOn(request(lobby_pb2.TakeAddOnRequest, tournament_id=tournament.id)).entry
    _report_purchase(tournament, entry, tournament.settings.add_on, json=json)


@_command()
def sit_out(which: Which, json: Json = False) -> None:
    """Have your turns passed over from the next hand, until you are back."""
    with acting_on(which) as (client, tournament):
        asked = request(lobby_pb2.SitOutRequest, tournament_id=tournament.id)
        report_entry(tournament, client.lobby.SitOut(asked).entry, json=json)


@_command()
def back(which: Which, json: Json = False) -> None:
    """Say that you are no longer absent."""
    with acting_on(which) as (client, tournament):
        asked = request(lobby_pb2.ComeBackRequest, tournament_id=tournament.id)
        report_entry(tournament, client.lobby.ComeBack(asked).entry, json=json)


@_command()
def choose(
    which: Which,
    straddle: Annotated[bool | None, typer.Option(help="Whether to straddle whenever you may.")] = None,
    age_blind: Annotated[
        int | None, typer.Option(min=0, max=2**53, help="Your blind as the age; 0 for the level's.")
    ] = None,
    always_show: Annotated[
        bool | None, typer.Option(help="Whether to show a beaten hand that would be mucked.")
    ] = None,
    json: Json = False,
) -> None:
    """Show or change what you post before the cards, and whether you muck."""
    client = connect()
    tournament = find.tournament(client, which)
    id = tournament.id
    choices = client.lobby.GetEntry(request(lobby_pb2.GetEntryRequest, tournament_id=id)).entry.choices
    wishes = {"straddle": straddle, "age_blind": age_blind, "always_show": always_show}
    if changes := {name: wish for name, wish in wishes.items() if wish is not None}:
        for name, wish in changes.items():
            setattr(choices, name, wish)
        asked = request(lobby_pb2.SetStandingChoicesRequest, tournament_id=id, choices=choices)
        choices = client.lobby.SetStandingChoices(asked).entry.choices
    if json:
        print_json(as_data(choices))
    else:
        say(night_words(tournament), *_choice_lines(choices, tournament.clock.level))


@_command()
def propose_deal(
    which: Which,
    by: Annotated[Method, typer.Option(case_sensitive=False, help="How to share the prizes.")] = Method.ICM,
    json: Json = False,
) -> None:
    """Propose that the last players stop and share the prizes."""
    client = connect()
    tournament = find.tournament(client, which)
    method = api.FINAL_DEAL_METHOD_ICM if by is Method.ICM else api.FINAL_DEAL_METHOD_CHIPS
    asked = request(lobby_pb2.ProposeFinalDealRequest, tournament_id=tournament.id, method=method)
    proposed = client.lobby.ProposeFinalDeal(asked)
    _report_deal(tournament, proposed.final_deal, json=json)


@_command()
def accept_deal(
    which: Which,
    number: Annotated[int, typer.Argument(help="The deal's number, which `show` gives with its terms.")],
    json: Json = False,
) -> None:
    """Accept the deal that is on offer."""
    client = connect()
    tournament = find.tournament(client, which)
    asked = request(lobby_pb2.AnswerFinalDealRequest, tournament_id=tournament.id, number=number, accept=True)
    answered = client.lobby.AnswerFinalDeal(asked)
    _report_deal(tournament, answered.final_deal, json=json)


@_command()
def decline_deal(which: Which, json: Json = False) -> None:
    """Decline the deal that is on offer, and play on."""
    client = connect()
    tournament = find.tournament(client, which)
    if tournament.final_deal.state != api.FINAL_DEAL_STATE_PROPOSED:
        raise BadInput("No deal is on offer.")
    asked = request(
        lobby_pb2.AnswerFinalDealRequest, tournament_id=tournament.id, number=tournament.final_deal.number
    )
    answered = client.lobby.AnswerFinalDeal(asked)
    _report_deal(tournament, answered.final_deal, json=json)


def _choice_lines(choices: api.StandingChoices, level: api.Level) -> list[str]:
    offered = level.offered_choices
    least, most = offered.least_age_blind, offered.most_age_blind
    blind = f"{choices.age_blind:,}" if choices.age_blind else "the level's blind"
    lines = [f"You {'straddle' if choices.straddle else 'do not straddle'}, and as the age you post {blind}."]
    if choices.straddle and not offered.straddle:
        lines.append("This level's game has no straddle.")
    if choices.age_blind and not offered.age_blind:
        lines.append("This level's game gives no choice of blind.")
    elif choices.age_blind and not least <= choices.age_blind <= most:
        lines.append(f"This level holds that to between {least:,} and {most:,}.")
    if offered.always_show:
        lines.append(f"At a showdown you {'show' if choices.always_show else 'muck'} a beaten hand.")
    elif choices.always_show:
        lines.append("You show a beaten hand, as everyone does in this level's game.")
    return lines


def _report_purchase(
    tournament: api.Tournament, entry: api.Entry, terms: RebuySettings | AddOnSettings, *, json: bool
) -> None:
    if json:
        print_json(as_data(entry))
    else:
        bought = f"{counted(terms.chips, 'chip')} for {counted(terms.cost, 'point')}"
        say(night_words(tournament), f"You have bought {bought}. They reach your stack between hands.")


def _report_deal(tournament: api.Tournament, deal: api.FinalDeal, *, json: bool) -> None:
    if json:
        print_json(as_data(deal))
    else:
        say(night_words(tournament), *deal_lines(deal))
