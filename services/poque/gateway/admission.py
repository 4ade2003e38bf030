"""Who may call what."""

from poque.errors import Code, Refusal
from poque.gateway.accounts.store import Accounts
from poque.gateway.limits import IDLE_ACTIONS_A_SECOND, REQUESTS_A_SECOND, SIGN_UPS_A_SECOND, RateLimit
from poque.gateway.visitors import VISITOR
from poque.gateway.visitors.access import Visitors, token_missing
from poque.runtime.process.credentials import HOUSE, Credentials, token_hash
from poque.runtime.rpc.guard import OPEN_TO_ALL, Metadata, bearer_token
from poque.runtime.rpc.rights import require_director
from poque.v1.account_pb2 import ROLE_PLAYER, Account

_ACT = "/poque.v1.PlayService/Act"
SIGN_UP = "/poque.v1.AccountService/SignUp"
_SIGN_UP_OPTIONS = "/poque.v1.AccountService/GetSignUpOptions"
_FOR_DIRECTORS = (
    "/poque.v1.PlatformService/",
    "/poque.v1.BooksService/",
    "/poque.v1.SeasonService/CheckSeason",
    "/poque.v1.SeasonService/ImportSeasonFile",
    "/poque.v1.CheckService/",
    "/poque.v1.DirectorService/",
    "/poque.v1.RosterService/",
    "/poque.v1.LiveDirectorService/",
    "/poque.v1.RollCallService/",
    "/poque.internal.v1.StreamsService/",
    "/poque.v1.NoticeService/",
    "/poque.v1.CalendarService/ReplaceCalendar",
    "/poque.v1.CorrectionService/",
    "/poque.v1.FairPlayService/",
    "/poque.v1.AccountService/ListAccounts",
    "/poque.v1.AccountService/CreateAccounts",
    "/poque.v1.AccountService/UpdateAccount",
    "/poque.v1.AccountService/MergeAccounts",
    "/poque.v1.AccountService/EraseAccount",
    "/poque.v1.AccountService/CreateSignUpCode",
    "/poque.v1.AccountService/ListSignUpCodes",
    "/poque.v1.AccountService/EndSignUpCode",
)
_FOR_THE_HOUSE = "/poque.v1.PlayService/Play"


class Admission:
    def __init__(self, accounts: Accounts, credentials: Credentials, visitors: Visitors) -> None:
        # Apart, so that no number of other calls can cost a player a turn.
        self.actions = RateLimit(IDLE_ACTIONS_A_SECOND, saved_s=2)
        self._requests = RateLimit(REQUESTS_A_SECOND, saved_s=2)
        self._sign_ups = RateLimit(SIGN_UPS_A_SECOND, saved_s=60)
        self._accounts, self._visitors = accounts, visitors
        self._house_hashes = credentials.callers

    async def admit(self, method: str, metadata: Metadata) -> Account:
        if method == SIGN_UP:
            self._sign_ups.charge("")
            return Account()
        if method == _SIGN_UP_OPTIONS or method.startswith(OPEN_TO_ALL):
            return Account()
        if not (token := bearer_token(metadata)):
            if await self._visitors.may_call(method):
                return Account(id=VISITOR)
            raise token_missing()
        hashed = token_hash(token)
        if hashed in self._house_hashes and method == _FOR_THE_HOUSE:
            return Account(id=HOUSE, name="The house", role=ROLE_PLAYER, bot=True)
        if (account := await self._accounts.holder_of(hashed)) is None:
            raise bad_token()
        (self.actions if method == _ACT else self._requests).charge(account.id)
        if method.startswith(_FOR_DIRECTORS):
            require_director(account)
        return account


def bad_token() -> Refusal:
    message = "That token is unknown or has been revoked. Ask the organiser for a new one."
    return Refusal(Code.UNAUTHENTICATED, "TOKEN_INVALID", message)
