"""Puts a page's figures into its template, with what every page shows around them."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment

from rtk_ledger.ingest.discovery import places
from rtk_ledger.queries.entries import extent
from rtk_ledger.queries.filter import CHOICES, DIMENSIONS
from rtk_ledger.queries.summary import bridge
from rtk_ledger.queries.totals import total
from rtk_ledger.report.templating import environment
from rtk_ledger.sources.base import Home
from rtk_ledger.text.times import to_datetime
from rtk_ledger.web import charts
from rtk_ledger.web.assets import asset_url
from rtk_ledger.web.site import Site
from rtk_ledger.web.view import OWN_PAGES, RANGES, View

Figures = dict[str, Any]

# Plotly writes style attributes, and draws its icons and patterns from data addresses.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SAFE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}


@cache
def templates() -> Environment:
    """Compiled now, so that no request waits for it."""
    found = environment()
    found.globals |= {"asset": asset_url, "charts": charts, "RANGES": RANGES, "OWN_PAGES": OWN_PAGES}
    found.globals |= {"CHOICES": CHOICES, "DIMENSIONS": DIMENSIONS, "bridge_of": bridge}
    for name in found.list_templates(extensions=["html", "md"]):
        found.get_template(name)
    return found


def page(view: View, template: str, figures: Callable[[], Figures], dated: bool = True) -> HTMLResponse:
    """All of a page's figures come from one state of the ledger. They are not asked for if no entry matches."""
    site, ledger = view.site, view.site.ledger
    with ledger.read():
        held = extent(ledger)
        surfaces = view.surfaces()
        where = view.where if dated else view.where.but(since=None, until=None)
        matches = total(ledger, where, ["entries"]).entries
        context = figures() if matches else {}
    context |= {"view": view, "surfaces": surfaces, "matches": matches, "held": held, "dated": dated}
    if not held:
        return render(site, "welcome.html", context | {"places": places(Home.own())})
    return render(site, template, context)


def render(site: Site, template: str, context: Figures, status: int = 200) -> HTMLResponse:
    local = partial(to_datetime, zone=site.ledger.zone)
    text = templates().get_template(template).render(context, site=site, local=local)
    return HTMLResponse(text, status, SAFE_HEADERS)
