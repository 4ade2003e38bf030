"""Who may speak, and where. The gateway keeps the lines themselves."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from poque.errors import Code, Refusal
from poque.tournament.machine.outbox import News, Why
from poque.tournament.machine.refusals import not_now, require_not_over
from poque.tournament.machine.state import Entry, Phase, Tournament

Channel: TypeAlias = Literal["table", "tournament", "rail"]


def is_off(t: Tournament) -> bool:
    """The director's word outlasts any edit of the settings."""
    return t.plan.chat.off if t.chat_off is None else t.chat_off


def is_silenced(t: Tournament, account_ids: Sequence[str]) -> bool:
    """Given an account and those that were merged into it. The director's word on the first overrules."""
    words = (t.silenced[each] for each in account_ids if each in t.silenced)
    return next(words, not set(t.plan.chat.silenced).isdisjoint(account_ids))


def switch(t: Tournament, why: Why, *, off: bool) -> None:
    require_not_over(t)
    t.chat_off = off
    t.record("chat", f"Chat was turned {'off' if off else 'on'}.", why)
    t.announce(News.EDITED)


def silence(t: Tournament, account_id: str, why: Why, *, silenced: bool) -> None:
    require_not_over(t)
    t.silenced[account_id] = silenced
    entry = t.by_account.get(account_id)
    who = entry.name if entry else f"The spectator {account_id}"
    t.record("silence", f"{who} {'was silenced' if silenced else 'may speak again'}.", why, entry)


def still_in(t: Tournament, account_id: str) -> Entry | None:
    entry = t.by_account.get(account_id)
    return entry if entry and entry.in_field and entry.finish is None else None


def in_play(t: Tournament, account_id: str) -> Entry | None:
    """Such a player does not hear the rail."""
    return still_in(t, account_id) if t.phase is Phase.PLAYING else None


def place_to_speak(
    t: Tournament,
    account_id: str,
    channel: Channel | None,
    table: int,
    *,
    is_director: bool,
    merged: Sequence[str] = (),
) -> tuple[Channel, int]:
    """The channel, and the table or 0. With no channel, the nearest that is open to the speaker."""
    require_not_over(t)
    if is_off(t):
        raise not_now("CHAT_OFF", "Chat is turned off in this tournament.")
    if is_silenced(t, [account_id, *merged]):
        raise Refusal(Code.PERMISSION_DENIED, "SILENCED", "The director has silenced you in this tournament.")
    entry = still_in(t, account_id)
    own_table = entry.table if entry else 0
    channel = channel or ("table" if own_table or table else "tournament" if entry or is_director else "rail")

    if channel == "rail":
        if in_play(t, account_id):
            raise _closed("The rail is for spectators. Speak at your table, or to the tournament.")
        return channel, 0
    if not (entry or is_director):
        raise _closed("Only players who are still in may speak to those in play. Speak on the rail.")
    if channel == "tournament":
        return channel, 0
    table = table or own_table
    if table not in t.tables or not (is_director or (entry and table in entry.all_tables)):
        raise _closed("You have no seat at such a table. Speak to the tournament.")
    return channel, table


def _closed(message: str) -> Refusal:
    return Refusal(Code.PERMISSION_DENIED, "CHANNEL_CLOSED", message)
