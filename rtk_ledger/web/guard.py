"""Decides who may read: checks the Host header, and signs viewers in."""

import hmac
import re
from base64 import b64decode
from dataclasses import dataclass
from typing import Self

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from rtk_ledger.errors import BadInput
from rtk_ledger.fleet.network import is_loopback
from rtk_ledger.fleet.wire import INGEST_PATH, PLAN_PATH
from rtk_ledger.settings import Settings

HEALTH_PATH = "/healthz"
# These check a host's token themselves, and the viewers' password does not open them.
_TOKEN_PATHS = (INGEST_PATH, PLAN_PATH)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]/@]+?)\.?)(?::\d*)?")
_SET_PASSWORD = "Set RTK_LEDGER_VIEWER_PASSWORD"


@dataclass(frozen=True)
class Access:
    password: bytes | None
    names: frozenset[str] | None  # besides loopback's; None is any name

    @classmethod
    def of(cls, settings: Settings, bind: str) -> Self:
        """Raise unless every way in from another machine needs the password."""
        secret = settings.viewer_password.get_secret_value() if settings.viewer_password else ""
        listed = [name.strip() for name in settings.allowed_hosts.split(",") if name.strip()]
        names = frozenset(map(_host_name, listed))
        if "" in names:
            raise BadInput("allowed_hosts takes names such as ledger.example.com, separated by commas.")
        if not secret and not is_loopback(bind):
            raise BadInput(f"Other machines can reach {bind or 'that address'}. {_SET_PASSWORD} first.")
        if not secret and not all(map(is_loopback, names)):
            raise BadInput(f"allowed_hosts lets other machines in. {_SET_PASSWORD} first.")
        any_name = "*" in names or not (names or is_loopback(bind))
        return cls(secret.encode(errors="surrogateescape") or None, None if any_name else names)

    def refusal(self, method: str, path: str, headers: Headers) -> Response | None:
        if method in ("GET", "HEAD") and path == HEALTH_PATH:
            return None
        # A web page can point a name of its own at 127.0.0.1, and would then be allowed to read us.
        name = _host_name(headers.get("host", ""))
        if self.names is not None and name not in self.names and not is_loopback(name):
            return PlainTextResponse("Unknown Host header. List it in RTK_LEDGER_ALLOWED_HOSTS.\n", 400)
        if method == "POST" and path in _TOKEN_PATHS:
            return None
        if self.password is None:
            proxied = any(header in headers for header in _PROXY_HEADERS)
            return PlainTextResponse(f"{_SET_PASSWORD} to serve through a proxy.\n", 403) if proxied else None
        if hmac.compare_digest(_given_password(headers), self.password):
            return None
        challenge = {"WWW-Authenticate": 'Basic realm="rtk-ledger", charset="UTF-8"'}
        return PlainTextResponse("Sign in with any name and the viewers' password.\n", 401, challenge)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] != "lifespan":
            refusal = self._access.refusal(scope.get("method", ""), scope["path"], Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)


def _host_name(header: str) -> str:
    match = _HOST.fullmatch(header.lower())
    return (match[1] or match[2]) if match else ""


def _given_password(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    try:
        return b64decode(value).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
