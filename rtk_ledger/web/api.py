"""The pages' queries as JSON. Periods default to all time."""

from typing import Any

import msgspec
from fastapi import APIRouter, Response

from rtk_ledger.queries.breakdown import breakdown, groupings
from rtk_ledger.queries.coverage import Footing, Untouched, footings, untouched
from rtk_ledger.queries.entries import LAST_PAGE, PAGE_SIZE, Page, entry_page
from rtk_ledger.queries.faults import Fault, faults
from rtk_ledger.queries.money import Money, money
from rtk_ledger.queries.regressions import Regressions, regressions
from rtk_ledger.queries.summary import Group, Summary, group_of, summarize
from rtk_ledger.queries.surfaces import SurfaceHealth
from rtk_ledger.queries.weekly import Report, weekly
from rtk_ledger.queries.weeks import Week
from rtk_ledger.web.openapi import LARGEST_PAGE, described
from rtk_ledger.web.rendering import SAFE_HEADERS
from rtk_ledger.web.view import DataView

router = APIRouter(prefix="/api/v1", tags=["figures"])


@router.get("/summary", openapi_extra=described(Summary))
def summary(view: DataView) -> Response:
    """Totals, and the bridge from rtk's claim to them."""
    return _json(summarize(view.site.ledger, view.where))


@router.get("/breakdown", openapi_extra=described(list[Group], "by"))
def groups(view: DataView) -> Response:
    """Totals for each agent, or each command, day or other group that `by` names."""
    by = groupings(view.options.get("by", "agent"))
    found = breakdown(view.site.ledger, view.where, by)
    return _json([group_of(dict(zip(by, key, strict=True)), sums) for key, sums in found.items()])


@router.get("/entries", openapi_extra=described(Page, "q", "sort", "page", "size"))
def entries(view: DataView) -> Response:
    """One page of entries."""
    search, sort = view.options.get("q", ""), view.options.get("sort", "newest")
    number, size = view.number("page", 1, LAST_PAGE), view.number("size", PAGE_SIZE, LARGEST_PAGE)
    return _json(entry_page(view.site.ledger, view.where, search, sort, number, size))


@router.get("/regressions", openapi_extra=described(Regressions))
def losses(view: DataView) -> Response:
    """Where rtk made output larger, and the config that stops it."""
    return _json(regressions(view.site.ledger, view.where))


@router.get("/faults", openapi_extra=described(list[Fault]))
def fault_causes(view: DataView) -> Response:
    """Calls that failed open or were blocked, by agent and cause."""
    return _json(faults(view.site.ledger, view.where))


@router.get("/evidence", openapi_extra=described(list[Footing]))
def evidence(view: DataView) -> Response:
    """How much of the total rests on each kind of evidence."""
    return _json(footings(view.site.ledger, view.where))


@router.get("/untouched", openapi_extra=described(list[Untouched]))
def large_outputs(view: DataView) -> Response:
    """Command families with large outputs that rtk never saw."""
    return _json(untouched(view.site.ledger, view.where))


@router.get("/money", openapi_extra=described(Money))
def worth(view: DataView) -> Response:
    """An estimate of what the saved tokens were worth."""
    return _json(money(view.site.ledger, view.where, view.site.settings.prices))


@router.get("/surfaces", openapi_extra=described(list[SurfaceHealth]))
def surfaces(view: DataView) -> Response:
    """Whether rtk works for each agent on each host, now. Only the agent and host filters apply."""
    return _json(view.surfaces())


@router.get("/reports/{week}", openapi_extra=described(Report))
def report(view: DataView, week: str) -> Response:
    """The report of one ISO week, such as 2026-W53. The week stands in for the period."""
    site = view.site
    return _json(weekly(site.ledger, site.settings, Week.parse(week), view.where, site.now()))


def _json(value: Any) -> Response:
    return Response(msgspec.json.encode(value) + b"\n", 200, SAFE_HEADERS, "application/json")
