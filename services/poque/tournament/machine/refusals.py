"""The checks that many acts share."""

from poque.errors import Code, Refusal
from poque.tournament.machine.state import Entry, Phase, Tournament


def not_now(reason: str, message: str) -> Refusal:
    return Refusal(Code.FAILED_PRECONDITION, reason, message)


def invalid(reason: str, message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, reason, message)


def require_not_over(t: Tournament) -> None:
    if t.over:
        how = "has finished" if t.phase is Phase.FINISHED else "was cancelled"
        raise not_now("TOURNAMENT_OVER", f"The tournament {how}.")


def require_not_started(t: Tournament, advice: str = "") -> None:
    require_not_over(t)
    if t.phase is not Phase.REGISTERING:
        raise not_now("ALREADY_STARTED", f"The tournament has started. {advice}".rstrip())


def require_playing(t: Tournament, advice: str = "") -> None:
    require_not_over(t)
    if t.phase is not Phase.PLAYING:
        raise not_now("NOT_STARTED", f"The tournament has not started yet. {advice}".rstrip())


def require_seated(t: Tournament, entry: Entry) -> None:
    require_playing(t)
    if not t.is_seated(entry) or entry.removed:
        raise not_now("NOT_PLAYING", "Only a player who is still in the tournament may do that.")


def require_not_league(t: Tournament, message: str) -> None:
    if t.plan.league:
        raise not_now("NOT_FOR_LEAGUES", message)


def entry_numbered(t: Tournament, number: int) -> Entry:
    if entry := t.entries.get(number):
        return entry
    raise Refusal(Code.NOT_FOUND, "ENTRY_NOT_FOUND", f"The tournament has no entry {number}.")


def entry_of(t: Tournament, account_id: str) -> Entry:
    entry = t.by_account.get(account_id)
    if entry and entry.in_field:
        return entry
    message = "You have no entry in this tournament. Register first."
    if entry and entry.no_show:
        message = "You were taken out as a no-show, and had your buy-in back. Ask the director."
    raise Refusal(Code.NOT_FOUND, "NOT_REGISTERED", message)
