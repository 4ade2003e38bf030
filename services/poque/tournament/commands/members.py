"""Changed accounts, as a tournament and a series take them."""

from poque.internal.v1.membership_pb2 import ChangedMembers
from poque.tournament.machine.members import Changes, Current, relisted
from poque.v1 import settings_pb2
from poque.wire.plan import member_from_proto


def changes_in(changed: ChangedMembers) -> Changes:
    return {
        account_id: Current(now.id, now.name, now.retired, now.erased, now.revoked)
        for account_id, now in changed.accounts.items()
    }


def relist(settings: settings_pb2.TournamentSettings, changed: ChangedMembers) -> bool:
    """Brings the roster and the invited up to date, and says whether that altered either."""
    altered = False
    for members in (settings.entries.invited, settings.entries.roster):
        old = tuple(map(member_from_proto, members))
        if (new := relisted(old, changes_in(changed))) != old:
            altered = True
            del members[:]
            members.extend(settings_pb2.Member(**dict(member)) for member in new)
    return altered
