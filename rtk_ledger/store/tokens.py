"""The hosts' tokens. Only their digests are kept."""

import secrets
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, select

from rtk_ledger.store import bulk
from rtk_ledger.store.tables import tokens

# Redaction knows this, so a token typed into a command is masked.
_PREFIX = "rtkl_"


class TokenUse(NamedTuple):
    host: str
    created_us: int
    used_us: int  # 0 if never


def issue_token(connection: Connection, host: str, now_us: int) -> str:
    """Return a new token, which ends any that the host had."""
    token = _PREFIX + secrets.token_hex(24)
    bulk.upsert(connection, tokens, [(host, _digest(token), now_us, 0)], ["digest", "created_us", "used_us"])
    return token


def revoke_token(connection: Connection, host: str) -> bool:
    return bool(connection.execute(tokens.delete().where(tokens.c.host == host)).rowcount)


def list_tokens(connection: Connection) -> list[TokenUse]:
    rows = connection.execute(select(*(tokens.c[name] for name in TokenUse._fields)))
    return sorted(TokenUse(*row) for row in rows)


def host_of(connection: Connection, token: str) -> str | None:
    host: str | None = connection.scalar(select(tokens.c.host).where(tokens.c.digest == _digest(token)))
    return host


def note_use(connection: Connection, host: str, now_us: int) -> None:
    connection.execute(tokens.update().where(tokens.c.host == host).values(used_us=now_us))


def _digest(token: str) -> str:
    # 192 random bits cannot be guessed, so a slow hash would add nothing.
    return sha256(token.encode(errors="replace")).hexdigest()
