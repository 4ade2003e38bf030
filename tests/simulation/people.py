"""What players and the director ask for, wisely or not. Each wish is a caller and a command's fields."""

from poque.v1 import director_pb2 as director
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.live_director_pb2 import PutBackNoShowRequest, RemoveNoShowRequest
from poque.v1.settings_pb2 import LevelSettings, Member
from poque.wire.plan import duration
from tests.simulation.night import live_wishes

DIRECTOR = Account(id="director", name="Director", role=ROLE_DIRECTOR)


def account(number):
    return Account(id=f"a{number}", name=f"Player {number}")


def registration():
    return lobby.RegisterRequest(abilities={"any_game": True, "leagues": True})


def player_wish(rng, t, accounts):
    someone = account(rng.randrange(accounts + 3))
    if rng.random() < 0.6 and (seated := [entry for entry in t.seated()[:16] if entry.account_id]):
        entry = rng.choice(seated)
        someone = Account(id=entry.account_id, name=entry.name)
    wishes = {
        "register": registration,
        "withdraw": lobby.WithdrawRequest,
        "re_enter": lobby.ReEnterRequest,
        "rebuy": lobby.RebuyRequest,
        "decline_rebuy": lobby.DeclineRebuyRequest,
        "take_add_on": lobby.TakeAddOnRequest,
        "come_back": lobby.ComeBackRequest,
        "get_tournament": lobby.GetTournamentRequest,
        "set_standing_choices": lambda: lobby.SetStandingChoicesRequest(
            choices=api.StandingChoices(straddle=True, age_blind=rng.randint(-1, 9), always_show=True)
        ),
        "propose_final_deal": lambda: lobby.ProposeFinalDealRequest(method=rng.randint(1, 2)),
    }
    kind = rng.choice(list(wishes))
    return someone, kind, wishes[kind]()


def director_wish(rng, t, newcomer):
    entry = rng.randint(1, len(t.entries) + 1)
    wishes = {
        "pause_tournament": director.PauseTournamentRequest,
        "resume_tournament": director.ResumeTournamentRequest,
        "start_tournament": director.StartTournamentRequest,
        "add_time": lambda: (
            director.AddTimeRequest(duration=duration(rng.randint(-9000, 5000)))
            if rng.random() < 0.5
            else director.AddTimeRequest(hands=rng.randint(-3, 3))
        ),
        "set_level": lambda: director.SetLevelRequest(level=t.clock.level + rng.randint(-1, 2)),
        "update_levels": lambda: director.UpdateLevelsRequest(
            levels=[LevelSettings(hands=rng.randint(1, 3))]
        ),
        "add_player": lambda: director.AddPlayerRequest(
            member=Member(account_id=newcomer.id, name=newcomer.name)
        ),
        "add_house_bots": lambda: director.AddHouseBotsRequest(count=rng.randint(0, 9)),
        "withdraw_player": lambda: director.WithdrawPlayerRequest(entry=entry),
        "disqualify_player": lambda: director.DisqualifyPlayerRequest(entry=entry),
        "announce": lambda: director.AnnounceRequest(text="Mind the clock."),
        **live_wishes(rng, t),
    }
    kind = rng.choice(list(wishes))
    return DIRECTOR, kind, wishes[kind]()


def reactions(rng, t, event):
    """What players do on hearing an event."""
    news = event.tournament
    if news.HasField("entry_changed") and (entry := news.entry_changed.entry).account_id:
        caller, may_buy = Account(id=entry.account_id, name=entry.name), entry.may_buy
        if may_buy.rebuy and rng.random() < (0.1 if entry.chips else 0.6):
            yield caller, "rebuy", lobby.RebuyRequest()
        if entry.state == api.ENTRY_STATE_REBUY_OFFERED and rng.random() < 0.3:
            yield caller, "decline_rebuy", lobby.DeclineRebuyRequest()
        if news.entry_changed.change == api.ENTRY_CHANGE_SEATED and rng.random() < 0.1:
            yield DIRECTOR, "remove_no_show", RemoveNoShowRequest(entry=entry.number)
        if entry.no_show and rng.random() < 0.3:
            yield DIRECTOR, "put_back_no_show", PutBackNoShowRequest(entry=entry.number)
        if may_buy.add_on and rng.random() < 0.6:
            yield caller, "take_add_on", lobby.TakeAddOnRequest()
        if may_buy.re_entry and rng.random() < 0.6:
            yield caller, "re_enter", lobby.ReEnterRequest()
    elif news.final_deal.state == api.FINAL_DEAL_STATE_PROPOSED:
        for share in news.final_deal.shares:
            if not share.accepted and rng.random() < 0.8:
                caller = Account(id=t.entries[share.entry].account_id, name=share.name)
                answer = lobby.AnswerFinalDealRequest(
                    number=news.final_deal.number, accept=rng.random() < 0.9
                )
                yield caller, "answer_final_deal", answer
    elif news.tournament_changed.change == api.TOURNAMENT_CHANGE_PAUSED:
        yield DIRECTOR, "resume_tournament", director.ResumeTournamentRequest()
