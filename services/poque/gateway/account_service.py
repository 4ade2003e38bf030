"""poque.v1.AccountService."""

from typing import Any

from poque.errors import Code, Refusal
from poque.gateway.accounts import Accounts
from poque.gateway.limits import ACCOUNTS_A_REQUEST
from poque.runtime.process.credentials import new_token, token_hash
from poque.runtime.rpc.guard import caller
from poque.v1 import account_pb2 as api
from poque.v1.account_pb2_grpc import AccountServiceServicer


class AccountService(AccountServiceServicer):
    def __init__(self, accounts: Accounts, *, sign_up_is_open: bool) -> None:
        self._accounts = accounts
        self._sign_up_is_open = sign_up_is_open

    async def SignUp(self, request: api.SignUpRequest, context: Any) -> api.SignUpResponse:
        if not self._sign_up_is_open:
            message = "Accounts here are made by the organiser. Ask him for a token."
            raise Refusal(Code.PERMISSION_DENIED, "SIGN_UP_CLOSED", message)
        [issued] = await self._accounts.create([api.Account(name=request.name, bot=request.bot)])
        if not issued.token:
            raise Refusal(Code.ALREADY_EXISTS, "NAME_TAKEN", "That name is taken. Choose another.")
        return api.SignUpResponse(account=issued.account, token=issued.token)

    async def GetAccount(self, request: api.GetAccountRequest, context: Any) -> api.GetAccountResponse:
        return api.GetAccountResponse(account=await self._own_or_directed(request.account_id))

    async def ListAccounts(self, request: api.ListAccountsRequest, context: Any) -> api.ListAccountsResponse:
        if request.page_size < 0:
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_PAGE", "A page's size cannot be negative.")
        try:
            after = bytes.fromhex(request.page_token)
        except ValueError:
            message = "The page token is not one that this list gave. Start again without one."
            raise Refusal(Code.INVALID_ARGUMENT, "BAD_PAGE", message) from None
        accounts, last = await self._accounts.page(after, min(request.page_size or 100, 1000))
        return api.ListAccountsResponse(accounts=accounts, next_page_token=last.hex())

    async def CreateAccounts(
        self, request: api.CreateAccountsRequest, context: Any
    ) -> api.CreateAccountsResponse:
        if len(request.accounts) > ACCOUNTS_A_REQUEST:
            message = f"Ask for at most {ACCOUNTS_A_REQUEST:,} accounts at once."
            raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
        return api.CreateAccountsResponse(accounts=await self._accounts.create(request.accounts))

    async def ReissueToken(self, request: api.ReissueTokenRequest, context: Any) -> api.ReissueTokenResponse:
        account, token = await self._own_or_directed(request.account_id), new_token()
        await self._accounts.set_token(account, token_hash(token))
        return api.ReissueTokenResponse(account=account, token=token)

    async def RevokeToken(self, request: api.RevokeTokenRequest, context: Any) -> api.RevokeTokenResponse:
        account = await self._own_or_directed(request.account_id)
        await self._accounts.set_token(account, "")
        return api.RevokeTokenResponse(account=account)

    async def _own_or_directed(self, account_id: str) -> api.Account:
        if account_id not in ("", caller().id) and caller().role != api.ROLE_DIRECTOR:
            raise Refusal(
                Code.PERMISSION_DENIED, "DIRECTORS_ONLY", "Only a director may name another account."
            )
        [account] = await self._accounts.get([account_id or caller().id])
        return account
