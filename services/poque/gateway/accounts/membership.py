"""Renaming, retiring, merging and erasing members (rule 8.2), and changing their roles."""

from contextlib import suppress

from google.protobuf.message import Message

from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts.store import Accounts, checked_name, checked_role, checked_tag
from poque.gateway.admission import bad_token
from poque.gateway.limits import MERGED_ACCOUNTS
from poque.internal.v1 import membership_pb2 as pb
from poque.runtime.redis.members import ids_of
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.peers import Peers
from poque.runtime.rpc.rights import require_director, require_open
from poque.v1.account_pb2 import Account, UpdateAccountRequest
from poque.v1.tournament_pb2 import Tournament


class Membership:
    def __init__(self, accounts: Accounts, peers: Peers) -> None:
        self._accounts, self._peers = accounts, peers

    async def update(self, request: UpdateAccountRequest) -> Account:
        def edit(account: Account, *callers: Account) -> None:
            require_open(account)
            if request.HasField("name"):
                account.name = checked_name(request.name)
            if request.HasField("tag"):
                account.tag = checked_tag(request.tag)
            if request.HasField("retired"):
                account.retired = request.retired
            if request.HasField("role") and (role := checked_role(request.role)) != account.role:
                _require_anothers(account, "change your own role")
                _require_still_directing(callers)
                account.role = role

        ids = _with_caller([request.account_id]) if request.HasField("role") else [request.account_id]
        account, *_ = await self._accounts.change(ids, edit)
        if request.HasField("name") or request.retired:
            await self._spread(account)
        return account

    async def merge(self, account_id: str, heir_id: str) -> Account:
        checked = going, heir = await self._accounts.get([account_id, heir_id])
        if going.merged_into == heir.id:
            return heir
        _check_merge(going, heir)
        await self._require_apart(going, heir)
        await self._require_not_in_play(going)

        def edit(going: Account, heir: Account, *others: Account) -> None:
            _require_as_checked([going, heir], checked, others)
            heir.merged_accounts.extend([going.id, *going.merged_accounts])
            going.merged_into, going.revoked = heir.id, True

        going, heir, *_ = await self._accounts.change(_with_caller([going.id, heir.id]), edit)
        await self._spread(going)
        return heir

    async def erase(self, account_id: str) -> Account:
        checked = [account] = await self._accounts.get([account_id])
        if account.erased:
            return account
        require_open(account)
        _require_anothers(account)
        await self._require_not_in_play(account)
        ids = ids_of(account)

        def edit(*accounts: Account) -> None:
            _require_as_checked([accounts[0]], checked, accounts[len(ids) :])
            for each in accounts[: len(ids)]:
                each.name, each.tag = f"Erased member {account_id[:8]}", ""
                each.erased = each.retired = each.revoked = True

        account, *_ = await self._accounts.change(_with_caller(ids), edit)
        await self._spread(account)
        return account

    async def _require_apart(self, *pair: Account) -> None:
        oldest = [
            min(each.create_time.ToMilliseconds() for each in await self._accounts.get(ids))
            for ids in (ids_of(account) for account in pair)
        ]
        request = pb.FindSharedRequest(accounts=pair, since_ms=max(oldest))
        shared = pb.FindSharedResponse.FromString(await self._ask("FindShared", request)).tournament
        if shared.id:
            message = f"Both are entered in {_title(shared)}. Withdraw one of them first."
            if shared.HasField("start_time"):
                message = f"Both played in {_title(shared)}, so they cannot be one member."
            raise Refusal(Code.FAILED_PRECONDITION, "PLAYED_TOGETHER", message)

    async def _require_not_in_play(self, account: Account) -> None:
        answer = await self._ask("FindInPlay", pb.FindInPlayRequest(account=account))
        if (playing := pb.FindInPlayResponse.FromString(answer).tournament).id:
            message = f"{account.name} is in {_title(playing)}, which is in play. Wait until it is over."
            raise Refusal(Code.FAILED_PRECONDITION, "ACCOUNT_IN_PLAY", message)

    async def _spread(self, account: Account) -> None:
        """So that the caller sees the change at once. If this fails, the list of changes still carries it."""
        with suppress(Refusal):
            request = pb.SpreadChangesRequest(account_ids=ids_of(account))
            await self._ask("SpreadChanges", request)

    async def _ask(self, method: str, request: Message) -> bytes:
        return await self._peers.call("tournament", f"/poque.internal.v1.MembershipService/{method}", request)


def _check_merge(going: Account, heir: Account) -> None:
    if going.id == heir.id:
        raise BadInput("Those are one account already. Name two.")
    require_open(going)
    require_open(heir)
    _require_anothers(going)
    if going.bot != heir.bot:
        raise BadInput("A bot's account and a person's cannot be merged.")
    if len(going.merged_accounts) + len(heir.merged_accounts) >= MERGED_ACCOUNTS:
        message = f"At most {MERGED_ACCOUNTS} accounts can be merged into one."
        raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)


def _require_anothers(account: Account, act: str = "close your own account") -> None:
    """The caller is a director, so one is always left."""
    if account.id == caller().id:
        message = f"That would {act}, and might leave no director. Have another director do it."
        raise Refusal(Code.FAILED_PRECONDITION, "OWN_ACCOUNT", message)


def _with_caller(account_ids: list[str]) -> list[str]:
    """Two directors who close each other's accounts at once must not both succeed."""
    return list(dict.fromkeys([*account_ids, caller().id]))


def _require_still_directing(callers: tuple[Account, ...]) -> None:
    for account in callers:
        if account.revoked:
            raise bad_token()
        require_director(account)


def _require_as_checked(now: list[Account], checked: list[Account], callers: tuple[Account, ...]) -> None:
    _require_still_directing(callers)
    if now != checked:
        raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "The account has just been changed. Try again.")


def _title(tournament: Tournament) -> str:
    return f"{tournament.settings.name} ({tournament.id})"
