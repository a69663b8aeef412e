"""The routes that monitoring reads."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from rtk_ledger.errors import LedgerError
from rtk_ledger.queries.entries import extent
from rtk_ledger.queries.metrics import metrics_text
from rtk_ledger.text.times import to_micros
from rtk_ledger.web.guard import HEALTH_PATH
from rtk_ledger.web.site import CurrentSite

router = APIRouter(tags=["operations"])


@router.head(HEALTH_PATH, include_in_schema=False)
@router.get(HEALTH_PATH, responses={503: {"description": "The database does not answer."}})
def health(site: CurrentSite) -> JSONResponse:
    """Whether the server can read its ledger. It needs no sign-in, so it tells nothing more."""
    try:
        extent(site.ledger)
    except LedgerError:
        return JSONResponse({"status": "unavailable"}, 503)
    return JSONResponse({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(site: CurrentSite) -> PlainTextResponse:
    """All-time figures by host and agent, for Prometheus."""
    text = metrics_text(site.ledger, site.settings.surfaces, to_micros(site.now()))
    return PlainTextResponse(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
