"""poque.v1.AccountService."""

from typing import Any

from poque.errors import Code, Refusal
from poque.gateway.accounts.codes import Codes
from poque.gateway.accounts.membership import Membership
from poque.gateway.accounts.sign_up import SignUps
from poque.gateway.accounts.store import Accounts
from poque.gateway.limits import ACCOUNTS_A_REQUEST
from poque.runtime.process.credentials import new_token, token_hash
from poque.runtime.rpc.pages import bad_page_token, page_size
from poque.runtime.rpc.rights import account_meant
from poque.v1 import account_pb2 as api
from poque.v1.account_pb2_grpc import AccountServiceServicer


class AccountService(AccountServiceServicer):
    def __init__(self, accounts: Accounts, membership: Membership, sign_ups: SignUps, codes: Codes) -> None:
        self._accounts, self._membership = accounts, membership
        self._sign_ups, self._codes = sign_ups, codes

    async def SignUp(self, request: api.SignUpRequest, context: Any) -> api.SignUpResponse:
        issued = await self._sign_ups.admit(request)
        return api.SignUpResponse(account=issued.account, token=issued.token)

    async def GetSignUpOptions(
        self, request: api.GetSignUpOptionsRequest, context: Any
    ) -> api.GetSignUpOptionsResponse:
        return await self._sign_ups.options()

    async def CreateSignUpCode(
        self, request: api.CreateSignUpCodeRequest, context: Any
    ) -> api.CreateSignUpCodeResponse:
        return api.CreateSignUpCodeResponse(code=await self._codes.create(request))

    async def ListSignUpCodes(
        self, request: api.ListSignUpCodesRequest, context: Any
    ) -> api.ListSignUpCodesResponse:
        return api.ListSignUpCodesResponse(codes=await self._codes.every())

    async def EndSignUpCode(
        self, request: api.EndSignUpCodeRequest, context: Any
    ) -> api.EndSignUpCodeResponse:
        return api.EndSignUpCodeResponse(code=await self._codes.end(request.code))

    async def GetAccount(self, request: api.GetAccountRequest, context: Any) -> api.GetAccountResponse:
        return api.GetAccountResponse(account=await self._own_or_directed(request.account_id))

    async def ListAccounts(self, request: api.ListAccountsRequest, context: Any) -> api.ListAccountsResponse:
        size = page_size(request.page_size)
        try:
            after = bytes.fromhex(request.page_token)
        except ValueError:
            raise bad_page_token() from None
        accounts, last = await self._accounts.page(after, size)
        shown = [account for account in accounts if request.show_retired or not account.retired]
        return api.ListAccountsResponse(accounts=shown, next_page_token=last.hex())

    async def CreateAccounts(
        self, request: api.CreateAccountsRequest, context: Any
    ) -> api.CreateAccountsResponse:
        if len(request.accounts) > ACCOUNTS_A_REQUEST:
            message = f"Ask for at most {ACCOUNTS_A_REQUEST:,} accounts at once."
            raise Refusal(Code.INVALID_ARGUMENT, "TOO_MANY_ITEMS", message)
        return api.CreateAccountsResponse(accounts=await self._accounts.create(request.accounts))

    async def ReissueToken(self, request: api.ReissueTokenRequest, context: Any) -> api.ReissueTokenResponse:
        account, token = await self._own_or_directed(request.account_id), new_token()
        account = await self._accounts.set_token(account.id, token_hash(token))
        return api.ReissueTokenResponse(account=account, token=token)

    async def RevokeToken(self, request: api.RevokeTokenRequest, context: Any) -> api.RevokeTokenResponse:
        account = await self._own_or_directed(request.account_id)
        return api.RevokeTokenResponse(account=await self._accounts.set_token(account.id, ""))

    async def UpdateAccount(
        self, request: api.UpdateAccountRequest, context: Any
    ) -> api.UpdateAccountResponse:
        return api.UpdateAccountResponse(account=await self._membership.update(request))

    async def MergeAccounts(
        self, request: api.MergeAccountsRequest, context: Any
    ) -> api.MergeAccountsResponse:
        heir = await self._membership.merge(request.account_id, request.into_account_id)
        return api.MergeAccountsResponse(account=heir)

    async def EraseAccount(self, request: api.EraseAccountRequest, context: Any) -> api.EraseAccountResponse:
        return api.EraseAccountResponse(account=await self._membership.erase(request.account_id))

    async def _own_or_directed(self, account_id: str) -> api.Account:
        meant = account_meant(account_id, "Only a director may name another account.")
        [account] = await self._accounts.get([meant])
        return account
