"""The routes that hosts push to."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import anyio
import msgspec
from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from rtk_ledger.fleet.bodies import decode_body
from rtk_ledger.fleet.receiver import Receiver, authenticate
from rtk_ledger.fleet.wire import (
    INGEST_PATH,
    MAX_BODY_BYTES,
    PLAN_PATH,
    Batch,
    Offer,
    Plan,
    Refusal,
    Refused,
    Stored,
)
from rtk_ledger.store.ledger import StoreError
from rtk_ledger.text.times import to_micros
from rtk_ledger.web.openapi import json_content
from rtk_ledger.web.site import CurrentSite, Site

T = TypeVar("T")
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]

# One batch is checked while another is written. More would only take the pages' threads and connections.
_AT_ONCE = 2
_UPLOAD_SECONDS = 120
_TOO_LARGE = f"The body is larger than {MAX_BODY_BYTES:,} bytes. Send fewer days, or one day in parts."
_REFUSALS = {
    "400": "Malformed.",
    "401": "No valid token.",
    "403": "Another host's data.",
    "408": "The body came too slowly.",
    "409": "At odds with what the server holds.",
    "413": "Too large, as sent or once decompressed.",
    "415": "An unknown Content-Encoding.",
    "503": "The database failed; try again.",
}


def ingest_router() -> APIRouter:
    router = APIRouter(tags=["ingest"])
    turns = anyio.CapacityLimiter(_AT_ONCE)

    @router.post(INGEST_PATH, openapi_extra=_described(Batch, Stored))
    async def ingest(request: Request, site: CurrentSite, bearer: Bearer) -> Response:
        """Replace whole UTC days of the bearer token's host. The body may be compressed with gzip."""
        return await _answer(request, site, bearer, Batch, Receiver.store, turns)

    @router.post(PLAN_PATH, openapi_extra=_described(Offer, Plan))
    async def plan(request: Request, site: CurrentSite, bearer: Bearer) -> Response:
        """Given a digest for each day, name the days that the server wants."""
        return await _answer(request, site, bearer, Offer, Receiver.plan, turns)

    return router


def _described(request: type, reply: type) -> dict[str, Any]:
    refusal = json_content(Refusal)
    refusals = {status: {"description": text, "content": refusal} for status, text in _REFUSALS.items()}
    return {
        "requestBody": {"required": True, "content": json_content(request)},
        "responses": {"200": {"content": json_content(reply)}, **refusals},
    }


async def _answer(
    request: Request,
    site: Site,
    bearer: Bearer,
    kind: type[T],
    act: Callable[[Receiver, T], object],
    turns: anyio.CapacityLimiter,
) -> Response:
    try:
        host = await run_sync(authenticate, site.ledger, bearer.credentials if bearer else "")
        body, packing = await _body(request), request.headers.get("content-encoding", "").lower()
        own_host = site.settings.host if site.imports.watching else ""
        receiver = Receiver(site.ledger, host, own_host, to_micros(site.now()))
        return _json(await run_sync(lambda: act(receiver, decode_body(body, packing, kind)), limiter=turns))
    except Refused as refused:
        await _discard_rest(request)
        response = _json(Refusal(str(refused), refused.days), refused.status)
        if refused.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response
    except StoreError as error:
        logging.getLogger("uvicorn.error").error("%s", error)
        # The cause names the database, which is not the sender's to know.
        return _json(Refusal("The server cannot use its database. Its log names the cause."), 503)


async def _body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise Refused(413, _TOO_LARGE)
    body = bytearray()
    try:
        with anyio.fail_after(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise Refused(413, _TOO_LARGE)
    except (TimeoutError, ClientDisconnect) as error:
        raise Refused(408, f"The body did not arrive whole within {_UPLOAD_SECONDS} seconds.") from error
    return bytes(body)


async def _discard_rest(request: Request) -> None:
    """Closing on a client that is still sending resets the connection, and it would never read the reason."""
    if request.headers.get("connection", "").lower() == "close" and "expect" not in request.headers:
        with anyio.move_on_after(1), suppress(ClientDisconnect, RuntimeError):
            async for _ in request.stream():
                pass


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value) + b"\n", status, media_type="application/json")
