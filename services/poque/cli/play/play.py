"""`poque play`: a person's seat, at a prompt."""

import os
import queue
import threading
from collections import deque
from typing import Annotated

import typer

from poque.cli import chat
from poque.cli.play import find_tournament, prompt
from poque.cli.play import practice as practising
from poque.cli.render.output import say
from poque.cli.render.rankings import ranking_lines
from poque.cli.render.stream import StreamNarrator
from poque.cli.render.tournaments import deal_lines, overview, start_words
from poque.cli.request import request
from poque.client import Seat, Trouble, Turn
from poque.client.seat import News
from poque.errors import BadInput, Refusal
from poque.inputs.text import decode
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.chat_pb2 import CHAT_CHANNEL_TOURNAMENT, CHAT_CHANNEL_UNSPECIFIED, SayRequest
from poque.v1.event_pb2 import Event
from poque.wire.game import game_from_proto

_PRACTICE_TURN_MS = 10 * 60_000
_HELP = (
    *prompt.HELP,
    "hands              what beats what in this game",
    "show, muck         from the next hand, show your beaten hands at a showdown, or muck them",
    "clock              the level, the leaders and the prizes",
    "sit out            have your turns passed over from the next hand, until `back`",
    "back               play again after sitting out or running out of time",
    "rebuy, add-on      buy chips",
    "decline            with no chips, go out now and do not rebuy",
    "re-enter           play again after going out, or in place of a rebuy",
    "deal, deal chips   propose to stop and share the prizes, by ICM or by chips",
    "accept, decline    answer that proposal",
    "say TEXT           speak at your table; `shout TEXT` speaks to the whole tournament",
    "mute NAME          stop hearing someone, until `unmute NAME`",
    "quit               leave; your seat stays yours, and times out while you are away",
)
_SITTING_OUT = "You are sitting out, so your turns are passed over. Type `back` to play."
_HINTS = {
    api.ENTRY_CHANGE_SITTING_OUT: "You sit out from the next hand. Type `back` to play on.",
    api.ENTRY_CHANGE_ABSENT: "You ran out of time twice, so your turns are passed over. Type `back` to play.",
    api.ENTRY_CHANGE_ADVANCED: "You are through. The next round begins when every table has its winner.",
    api.ENTRY_CHANGE_BACK: "You are back.",
    api.ENTRY_CHANGE_REBUY_OFFERED: "You have no chips. Type `rebuy` to stay in, or `decline`.",
    api.ENTRY_CHANGE_ADD_ON_OFFERED: "Type `add-on` to take the add-on.",
    api.ENTRY_CHANGE_CHIPS_BOUGHT: "Your chips have come.",
}
_MAY_RE_ENTER = (api.ENTRY_CHANGE_PLACED, api.ENTRY_CHANGE_REBUY_OFFERED)
_LEAVE = "quit"
# Well over the longest line of chat, whose end must never be read as a command of its own.
_MOST_LINE_BYTES = 1 << 16


def command(
    wanted: find_tournament.Wanted = None,
    seen: find_tournament.Seen = None,
    cut: find_tournament.Cuts = True,
    with_chat: Annotated[bool, typer.Option("--chat/--no-chat", help="Show the chat.")] = True,
    practice: find_tournament.Practice = False,
    game: find_tournament.PracticeGame = None,
    players: find_tournament.Players = None,
    against: find_tournament.Against = None,
    seed: find_tournament.Seed = None,
    fast: Annotated[
        bool, typer.Option("--fast", help="The bots do not pause to think.", rich_help_panel="Practice")
    ] = False,
    install_redis: find_tournament.InstallRedis = False,
) -> None:
    """Register for a tournament, and play it at a prompt. Type `help` there for the actions."""
    find_tournament.check_options(
        wanted,
        practice=practice,
        game=game,
        players=players,
        against=against,
        seed=seed,
        fast=fast,
        install_redis=install_redis,
    )
    if practice:
        pace, clock = "fast" if fast else "human", {"turn_ms": _PRACTICE_TURN_MS}
        if fast and wanted:
            raise BadInput("Give a tournament file or --fast, not both: the file sets the pace.")
        plan = practising.plan_for(wanted, game, players, against, pace=pace, clock=clock)
        finding = practising.place(plan, Account(name="Player"), seed, install_redis=install_redis)
    else:
        finding = find_tournament.public_place(wanted)
    with (
        finding as place,
        Seat(
            place.client,
            place.tournament.id,
            cut=cut and seed is None,
            seen=seen,
            chat=with_chat,
            leagues=True,
        ) as seat,
    ):
        _Sitting(place, seat).run()


class _Sitting:
    """One thread brings the news and another the typed lines, so that neither waits for the other."""

    def __init__(self, place: find_tournament.Place, seat: Seat) -> None:
        self._place, self._seat = place, seat
        self._narrator = StreamNarrator()
        # None is the end of the news.
        self._inbox: queue.SimpleQueue[News | str | Exception | None] = queue.SimpleQueue()
        # The turn that is being asked. In a league those of other matches wait behind it.
        self._turn: Turn | None = None
        self._waiting: deque[Turn] = deque()
        # The number of the final deal on offer, or 0.
        self._deal = 0
        # A person's line is read as he types it. A script's waits for the turn that it answers.
        self._is_typed = os.isatty(0)
        self._line_wanted = threading.Semaphore(0)
        self._is_reading = False

    def run(self) -> None:
        for work in (self._bring_news, self._bring_lines):
            threading.Thread(target=work, daemon=True).start()
        while True:
            if not self._is_reading and (self._is_typed or self._turn):
                self._is_reading = True
                self._line_wanted.release()
            match item := self._inbox.get():
                case None:
                    say("", find_tournament.result_words(self._seat.entry, self._tournament()))
                    return
                case Exception():
                    raise item
                case str() if item.strip().lower() in (_LEAVE, "q", "exit"):
                    if not self._place.director:
                        say(
                            f"Your seat stays yours: `poque play {self._place.tournament.id}` takes it again."
                        )
                    return
                case str():
                    self._is_reading = False
                    self._obey(item.strip())
                case Turn():
                    self._waiting.append(item)
                case Trouble():
                    say(item.message)
                case _:
                    self._tell(item)
            self._ask_next()

    def _bring_news(self) -> None:
        try:
            for news in self._seat:
                self._inbox.put(news)
        except Exception as error:
            self._inbox.put(error)
        self._inbox.put(None)

    def _bring_lines(self) -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered stream.
        with open(0, "rb", buffering=0, closefd=False) as typed:
            while self._line_wanted.acquire():
                self._inbox.put(decode(typed.readline(_MOST_LINE_BYTES), encoding="utf-8").text or _LEAVE)

    def _ask_next(self) -> None:
        while self._waiting and not (self._turn and self._seat.is_open(self._turn)):
            self._turn = self._waiting.popleft()
            self._ask()

    def _ask(self) -> None:
        if self._turn and self._seat.is_open(self._turn):
            table, hand = self._turn.table, self._turn.hand.number
            say(
                *self._narrator.kept_lines(table, hand),
                *prompt.turn_lines(self._turn, self._narrator.at(table)),
            )
            self._show_prompt()

    def _show_prompt(self) -> None:
        if self._is_typed and self._turn:
            print("> ", end="", flush=True)

    def _tell(self, event: Event) -> None:
        lines, news = self._narrator.lines(event), event.tournament
        if self._turn and event.acted.turn_id == self._turn.id:
            self._turn = None
        if event.HasField("welcome"):
            tournament = event.welcome.tournament
            lines += self._see_deal(tournament.final_deal, with_terms=True)
            if tournament.state == api.TOURNAMENT_STATE_REGISTERING and not self._place.director:
                lines.append(f"You are entered. It starts {start_words(tournament)}.")
            if self._seat.entry.state == api.ENTRY_STATE_REBUY_OFFERED:
                lines.append(_HINTS[api.ENTRY_CHANGE_REBUY_OFFERED])
            if self._seat.entry.sitting_out:
                lines.append(_SITTING_OUT)
            lines.append("Type `help` for what you can do.")
        if news.HasField("final_deal"):
            lines += self._see_deal(news.final_deal)
        change = self._seat.change_in(event)
        if change == api.ENTRY_CHANGE_ABSENT and self._seat.entry.sitting_out:
            lines.append(_SITTING_OUT)
        elif change:
            lines += [_HINTS[change]] if change in _HINTS else []
            if change in _MAY_RE_ENTER and news.entry_changed.entry.may_buy.re_entry:
                lines.append("Type `re-enter` to play again.")
        if lines:
            say(*lines)
        self._place.start_on_welcome(event)

    def _see_deal(self, deal: api.FinalDeal, *, with_terms: bool = False) -> list[str]:
        self._deal = deal.number if deal.state == api.FINAL_DEAL_STATE_PROPOSED else 0
        waited_for = [share.entry for share in deal.shares if not share.accepted]
        if not self._deal or self._seat.entry.number not in waited_for:
            return []
        return [*(deal_lines(deal) if with_terms else []), "Type `accept` or `decline`."]

    def _obey(self, line: str) -> None:
        try:
            if not line:
                self._ask()
                return
            if not (self._do_chat(line) or self._do_aside(" ".join(line.lower().split()))):
                if not (self._turn and self._seat.is_open(self._turn)):
                    self._turn = None
                    raise BadInput("It is not your turn.")
                self._seat.answer(self._turn, prompt.read_action(line, self._turn))
                self._turn = None
        except (BadInput, Refusal) as error:
            say(str(error))
        self._show_prompt()

    def _do_chat(self, line: str) -> bool:
        """False if the line is not about chat."""
        client, id = self._place.client, self._place.tournament.id
        word, _, rest = line.partition(" ")
        match word.lower():
            case "say" | "shout" as verb:
                channel = CHAT_CHANNEL_TOURNAMENT if verb == "shout" else CHAT_CHANNEL_UNSPECIFIED
                client.chat.Say(request(SayRequest, tournament_id=id, channel=channel, text=rest))
            case "mute":
                say(f"{chat.mute(client, id, rest).name} is muted.")
            case "unmute":
                say(f"{chat.unmute(client, rest).name} is heard again.")
            case _:
                return False
        return True

    def _do_aside(self, word: str) -> bool:
        """False if the word is none of those that need no turn."""
        service, id = self._place.client.lobby, self._place.tournament.id
        match word:
            case "help" | "h" | "?":
                say(*_HELP)
            case "hands" | "what beats what":
                game = self._narrator.game or self._tournament().clock.level.game
                say(*ranking_lines(game_from_proto(game)))
            case "show" | "muck":
                choices = service.GetEntry(lobby.GetEntryRequest(tournament_id=id)).entry.choices
                choices.always_show = word == "show"
                service.SetStandingChoices(lobby.SetStandingChoicesRequest(tournament_id=id, choices=choices))
                say(f"From the next hand, you {word} a beaten hand in the games that allow a muck.")
            case "clock":
                say(*overview(self._tournament()))
            case "sit out" | "sit-out":
                service.SitOut(lobby.SitOutRequest(tournament_id=id))
            case "back":
                service.ComeBack(lobby.ComeBackRequest(tournament_id=id))
            case "rebuy":
                service.Rebuy(lobby.RebuyRequest(tournament_id=id))
                say("The chips will come between hands.")
            case "add-on":
                service.TakeAddOn(lobby.TakeAddOnRequest(tournament_id=id))
                say("The chips will come between hands.")
            case "re-enter":
                service.ReEnter(lobby.ReEnterRequest(tournament_id=id))
            case "deal" | "deal icm" | "deal chips":
                method = api.FINAL_DEAL_METHOD_CHIPS if "chips" in word else api.FINAL_DEAL_METHOD_ICM
                service.ProposeFinalDeal(lobby.ProposeFinalDealRequest(tournament_id=id, method=method))
            case "decline" if self._turn and self._turn.is_miscount:
                return False
            case "decline" if self._seat.entry.state == api.ENTRY_STATE_REBUY_OFFERED:
                service.DeclineRebuy(lobby.DeclineRebuyRequest(tournament_id=id))
            case "accept" | "decline" | "refuse":
                if not self._deal:
                    raise BadInput("No deal is on offer.")
                service.AnswerFinalDeal(
                    lobby.AnswerFinalDealRequest(tournament_id=id, number=self._deal, accept=word == "accept")
                )
            case _:
                return False
        return True

    def _tournament(self) -> api.Tournament:
        request = lobby.GetTournamentRequest(tournament_id=self._place.tournament.id)
        return self._place.client.lobby.GetTournament(request).tournament
