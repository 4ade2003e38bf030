"""What only a director, or only a present member, may do."""

from poque.errors import Code, Refusal
from poque.runtime.rpc.guard import caller
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account


def require_director(account: Account, message: str = "Only a director may do that.") -> None:
    if account.role != ROLE_DIRECTOR:
        raise Refusal(Code.PERMISSION_DENIED, "DIRECTORS_ONLY", message)


def require_open(account: Account) -> None:
    if account.erased or account.merged_into:
        how = "erased" if account.erased else f"merged into {account.merged_into}"
        raise Refusal(Code.FAILED_PRECONDITION, "ACCOUNT_CLOSED", f"The account {account.id} was {how}.")


def require_active(account: Account) -> None:
    if account.retired:
        message = f"{account.name} has retired, and cannot enter until a director brings them back."
        raise Refusal(Code.PERMISSION_DENIED, "RETIRED", message)


def director() -> Account:
    """The caller, who must be a director."""
    require_director(caller())
    return caller()


def account_meant(account_id: str, message: str) -> str:
    """An empty id means the caller's own account. Only a director may name another."""
    if account_id not in ("", caller().id):
        require_director(caller(), message)
    return account_id or caller().id
