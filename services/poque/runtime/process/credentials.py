"""Each service's secrets, and who may call whom and touch which keys."""

import hashlib
import os
import secrets
from pathlib import Path

import msgspec
from pydantic import BaseModel, Field

from poque.errors import BadInput
from poque.stored import shapes

SERVICES = ("gateway", "tournament", "table", "dealer", "evaluator", "archive", "bots")
# The launcher, `status`, `backup` and `restore`.
OPERATOR = "operator"
# The account of every house bot.
HOUSE = "house"

DIRECTOR_TOKEN_FILE = "director.token"
REDIS_USERS_FILE = "redis.acl"

_CALLERS = {
    "gateway": ("bots",),
    "tournament": ("gateway", "tournament", "archive"),
    "table": ("gateway", "tournament"),
    "dealer": ("table", "archive"),
    "evaluator": ("gateway", "table"),
    "archive": ("gateway", "tournament", OPERATOR),
}
# The accounts and the list of their changes, and nothing of their tokens.
_ACCOUNTS = "%R~gateway:account*"
# For the platform's status. The part in brackets lets the gateway count the hands, and read none of them.
_STATUS = (
    "~presence:probe:* %R~archive:backups %R~tournament:unrun-crews (+scard +llen %R~table:live:* %R~hands)"
)
_KEYS = {
    "gateway": f"~gateway:* %R~feed:* {_STATUS}",
    "tournament": f"~tournament:* ~lease:tournament ~presence:clocks-run ~feed:* ~bots:* {_ACCOUNTS}",
    "table": "~table:* ~lease:table ~feed:* ~hands",
    "dealer": "~dealer:*",
    "evaluator": "",
    "archive": f"~archive:* ~hands %R~tournament:summaries %R~tournament:moved* {_ACCOUNTS}",
    "bots": "~bots:* ~presence:runner &bots:*",
}
# An erasure passes through these services, and the last has Redis write its log anew.
_ERASING = {"gateway": "~erasure:*", "tournament": "~erasure:*", "archive": "~erasure:* +bgrewriteaof"}
_SHARED_KEYS = "~poque:format %R~poque:epoch %R~presence:* %R~lease:* ~presence:cut"


class Credentials(BaseModel):
    name: str
    token: str = Field(repr=False, min_length=32)
    redis_password: str = Field(repr=False, min_length=32)
    # The services that may call this one, by the hash of their tokens.
    callers: dict[str, str] = {}
    # For the gateway: the hash of the token in director.token.
    director: str = ""


def callees_of(role: str) -> list[str]:
    return [callee for callee, callers in _CALLERS.items() if role in callers]


def new_token() -> str:
    """256 random bits, so that one round of SHA-256 is all the hashing that it needs."""
    return f"pq_{secrets.token_urlsafe(32)}"


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def read_credentials(file: Path) -> Credentials:
    try:
        stored = msgspec.json.decode(file.read_bytes(), type=shapes.Credentials)
        return Credentials.model_validate(stored, from_attributes=True)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}.") from None
    except msgspec.ValidationError as error:
        raise BadInput(f"{file} is not a file that `poque credentials` wrote: {error}.") from None
    except (msgspec.DecodeError, ValueError):
        raise BadInput(f"{file} is not a file that `poque credentials` wrote.") from None


def credentials_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.json"


def provision(folder: Path) -> None:
    """Makes whichever secrets are missing. To revoke one, delete its file and provision again."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    director_file = folder / DIRECTOR_TOKEN_FILE
    if not director_file.exists():
        write_private(director_file, f"{new_token()}\n")

    everyone = {name: _kept_or_new(folder, name) for name in (*SERVICES, OPERATOR)}
    everyone["gateway"].director = token_hash(director_file.read_text().strip())
    for name, own in everyone.items():
        own.callers = {token_hash(everyone[caller].token): caller for caller in _CALLERS.get(name, ())}
        stored = msgspec.json.encode(msgspec.convert(own, shapes.Credentials, from_attributes=True))
        write_private(credentials_file(folder, name), msgspec.json.format(stored).decode())
    # No one can sign in as the default user, but Redis replays its own log with that user's rights.
    users = ["user default off ~* &* +@all", *map(_redis_user, everyone.values())]
    write_private(folder / REDIS_USERS_FILE, "\n".join(users) + "\n")


def write_private(file: Path, text: str) -> None:
    """Replaces a file in one step with one that only its owner can read."""
    draft = file.with_name(f".{file.name}.new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def _kept_or_new(folder: Path, name: str) -> Credentials:
    file = credentials_file(folder, name)
    if file.exists():
        return read_credentials(file)
    return Credentials(name=name, token=new_token(), redis_password=new_token())


def _redis_user(own: Credentials) -> str:
    if own.name == OPERATOR:
        rights = "~* &* +@all"
    else:
        presence = f"~presence:{own.name} ~presence:problems:{own.name}-*"
        presence += f" ~presence:roll:{own.name} ~presence:roll:redis"
        rights = f"{_SHARED_KEYS} {presence} {_KEYS[own.name]} +@all -@dangerous -scan +info"
        rights += f" {_ERASING.get(own.name, '')}"
        if own.name == "gateway":
            # The status says whether Redis syncs every write.
            rights += " +config|get"
    return " ".join(f"user {own.name} on #{token_hash(own.redis_password)} {rights}".split())
