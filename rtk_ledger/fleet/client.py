"""Talks to a team server, and lets the token go nowhere else."""

import gzip
import re
import ssl
import time
from collections.abc import Sequence
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

import msgspec

from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.fleet.network import is_loopback
from rtk_ledger.fleet.wire import INGEST_PATH, Refusal, Refused

T = TypeVar("T")

# Long enough for a server to restart.
_RETRY_WAITS = (0.25, 0.5, 1, 2, 4, 8)
# A request may queue behind the whole fleet's.
_TIMEOUT_SECONDS = 300
_PASSING_FAULTS = (408, 429, 502, 503, 504)
_MAX_REPLY_BYTES = 4 * 2**20


class Unreachable(LedgerError):
    """The server may be back later."""


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Server:
    def __init__(
        self, url: str, token: str, private_network: bool = False, waits: Sequence[float] = _RETRY_WAITS
    ) -> None:
        self.url = _base_url(url, private_network)
        self._token = token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise BadInput(
                "Set RTK_LEDGER_TOKEN to what `rtk-ledger token create HOST` printed on the server."
            )
        self._waits = waits
        # A proxy from the environment could read the token in plain HTTP. It only tunnels HTTPS.
        proxies = ProxyHandler(None if self.url.startswith("https:") else {})
        self._opener = build_opener(_NoRedirects, proxies)

    def post(self, path: str, message: object, reply: type[T]) -> T:
        """Every request is safe to repeat, so one that may not have arrived is sent again."""
        body = gzip.compress(msgspec.json.encode(message), 3)
        for wait in self._waits:
            try:
                return self._post(path, body, reply)
            except Unreachable:
                time.sleep(wait)
        return self._post(path, body, reply)

    def _post(self, path: str, body: bytes, reply: type[T]) -> T:
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "Content-Encoding": "gzip",
            "User-Agent": "rtk-ledger",
        }
        try:
            try:
                with self._opener.open(
                    Request(self.url + path, body, headers), timeout=_TIMEOUT_SECONDS
                ) as answer:
                    data = answer.read(_MAX_REPLY_BYTES)
                    if answer.length and len(data) < _MAX_REPLY_BYTES:
                        raise ConnectionError("its answer was cut short")
            except HTTPError as error:
                with error:
                    raise self._refusal(error) from error
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            fault = LedgerError if isinstance(cause, ssl.SSLCertVerificationError) else Unreachable
            raise fault(f"Cannot reach {self.url}: {cause}") from error
        try:
            return msgspec.json.decode(data, type=reply)
        except msgspec.DecodeError as error:
            raise LedgerError(f"{self.url} did not answer as an rtk-ledger server does.") from error

    def _refusal(self, error: HTTPError) -> LedgerError:
        if 300 <= error.code < 400:
            target = error.headers.get("Location", "")[:200]
            return LedgerError(
                f"{self.url} redirects to {target!r}. The token follows no redirect: push to the final address."
            )
        data = error.read(_MAX_REPLY_BYTES)
        try:
            refusal = msgspec.json.decode(data, type=Refusal)
        except msgspec.DecodeError:
            plain = error.headers.get_content_type() == "text/plain"
            refusal = Refusal(data[:300].decode(errors="replace").strip() if plain else error.reason)
        reason = f"{self.url} answered {error.code}: {''.join(filter(str.isprintable, refusal.error))}"
        return (
            Unreachable(reason)
            if error.code in _PASSING_FAULTS
            else Refused(error.code, reason, refusal.days)
        )


def _base_url(url: str, private_network: bool) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and re.fullmatch(r"[!-~]+", url)
    except ValueError as error:
        raise BadInput(f"That is not a server's address: {error}.") from error
    if not usable or not parts.hostname or "@" in parts.netloc or parts.query or parts.fragment:
        raise BadInput(
            "Give the server's address, such as https://ledger.example.com, with no user or query."
        )
    if parts.scheme == "http" and not private_network and not is_loopback(parts.hostname):
        raise BadInput(
            f"Plain HTTP would show the token to anyone on the way to {parts.hostname}. "
            "Use https://, or add --private-network if the network is yours alone."
        )
    return parts.geturl().rstrip("/").removesuffix(INGEST_PATH)
