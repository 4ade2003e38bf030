"""Accounts that people make for themselves, by a name alone or with a director's code."""

import asyncio
import random

from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts.codes import Codes, is_open
from poque.gateway.accounts.lookalikes import Taken
from poque.gateway.accounts.store import Accounts, Swap, Version, new_account
from poque.runtime.redis.members import Members
from poque.v1 import account_pb2 as api

_ATTEMPTS = 30
_LONGEST_PAUSE_S = 0.02


class SignUps:
    """What is taken is read from the accounts and never stored, so a newer Unicode needs no migration."""

    def __init__(self, accounts: Accounts, members: Members, codes: Codes, *, is_open: bool) -> None:
        self._accounts, self._members, self._codes = accounts, members, codes
        self._is_open = is_open
        self._known: tuple[Version, Taken] | None = None
        # A class signs up all at once, and only one of those who saw the same accounts can succeed.
        self._one_at_a_time = asyncio.Lock()

    async def options(self) -> api.GetSignUpOptionsResponse:
        by_code = any(map(is_open, await self._codes.every()))
        return api.GetSignUpOptionsResponse(open=self._is_open, by_code=by_code)

    async def admit(self, request: api.SignUpRequest) -> api.IssuedAccount:
        async with self._one_at_a_time:
            for _ in range(_ATTEMPTS):
                if issued := await self._attempt(request):
                    return issued
                await asyncio.sleep(random.uniform(0, _LONGEST_PAUSE_S))
        raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", "Too many are signing up at once. Try again.")

    async def _attempt(self, request: api.SignUpRequest) -> api.IssuedAccount | None:
        account, use = await self._allowed(request)
        version, taken = await self._taken()
        taken.require_free(account)
        if issued := await self._accounts.add_unless_changed(account, version, use):
            taken.add(account)
            self._known = version._replace(accounts=version.accounts + 1), taken
        return issued

    async def _allowed(self, request: api.SignUpRequest) -> tuple[api.Account, Swap | None]:
        """One who may not sign up learns nothing of who has."""
        wanted = api.Account(name=request.name, tag=request.tag, bot=request.bot)
        if request.code.strip():
            code, use = await self._codes.use(request.code)
            wanted.bot |= code.bots
            if not (account := new_account(wanted)).tag:
                raise BadInput("With a code, give your id too: the one by which the organiser knows you.")
            return account, use
        if not self._is_open:
            message = "Sign-up is not open to all here. Ask the organiser for a code or a token."
            raise Refusal(Code.PERMISSION_DENIED, "SIGN_UP_CLOSED", message)
        if request.tag.strip():
            raise BadInput("An id is taken only with the organiser's code. Give both, or neither.")
        return new_account(wanted), None

    async def _taken(self) -> tuple[Version, Taken]:
        version = await self._accounts.version()
        if self._known is None or self._known[0] != version:
            self._known = version, await asyncio.to_thread(_taken_by, await self._members.every())
        return self._known


def _taken_by(accounts: list[api.Account]) -> Taken:
    from poque.strategies.registry import names  # it brings in the SDK, which is slow to import

    return Taken(accounts, names())
