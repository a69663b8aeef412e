"""The pages that show where rtk hurts, and where it fails."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from rtk_ledger.queries.comparison import headline, ranking
from rtk_ledger.queries.coverage import unfiltered
from rtk_ledger.queries.entries import entry_page
from rtk_ledger.queries.faults import faults
from rtk_ledger.queries.filter import ANY
from rtk_ledger.queries.regressions import regressions
from rtk_ledger.queries.totals import total
from rtk_ledger.queries.trend import trend
from rtk_ledger.web.rendering import Figures, page
from rtk_ledger.web.view import PageView

router = APIRouter(include_in_schema=False)
_RATES = ("calls", "observed", "fail_opens")
_HEALTH = (*_RATES, "entries", "blocked", "rewrite_us", "timed_rewrites")


@router.get("/regressions")
def regressions_page(view: PageView) -> HTMLResponse:
    ledger, where = view.site.ledger, view.where

    def figures() -> Figures:
        return {"found": regressions(ledger, where), "whole": headline(ledger, where, view.previous)}

    return page(view, "regressions.html", figures)


@router.get("/fail-open")
def fail_open_page(view: PageView) -> HTMLResponse:
    ledger, where = view.site.ledger, view.where
    faulty, rated = where.but(cause=where.cause or ANY), view.whole_calls()

    def figures() -> Figures:
        return {
            "rated": rated,
            "whole": headline(ledger, rated.where, rated.previous),
            "raw": total(ledger, rated.where.but(outcome="fail_open"), ["after_tokens"]),
            "rates": trend(ledger, rated.where, _RATES, "agent"),
            "causes": trend(ledger, faulty, ["calls"], "cause"),
            "agents": ranking(ledger, rated.where, "agent", order="entries", measures=_HEALTH),
            "faults": faults(ledger, where),
            "unfiltered": unfiltered(ledger, where),
            "recent": entry_page(ledger, faulty, size=10).entries,
        }

    return page(view, "fail_open.html", figures)
