"""Reads the accounts that a tournament's settings list, for its machine, which can read nothing."""

from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.redis.members import Members
from poque.tournament.commands.carry_over import earlier_in
from poque.tournament.commands.requests import request_of
from poque.tournament.commands.rosters import why_left_out


async def note_changed_members(command: TournamentCommand, members: Members) -> None:
    """They go in the command, so that a replay of it enters the same players."""
    if command.WhichOneof("kind") not in ("create_tournament", "update_tournament"):
        return
    entries = request_of(command).settings.entries
    listed = [*entries.invited, *entries.roster]
    if earlier := earlier_in(command):
        listed += (*earlier.plan.entries.invited, *earlier.plan.entries.roster, *earlier.by_account.values())
    accounts = await members.current(member.account_id for member in listed)
    for member in listed:
        account = accounts.get(member.account_id)
        if account and (
            (account.id, account.name) != (member.account_id, member.name) or why_left_out(account)
        ):
            account.ClearField("tag")
            command.listed_members.accounts[member.account_id].CopyFrom(account)
