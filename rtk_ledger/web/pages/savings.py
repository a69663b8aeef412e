"""The pages that show what was saved: in all, and by agent, host and command."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from rtk_ledger.queries.audit import measurements
from rtk_ledger.queries.comparison import headline, ranking
from rtk_ledger.queries.coverage import footings, untouched
from rtk_ledger.queries.entries import entry_page
from rtk_ledger.queries.money import money
from rtk_ledger.queries.totals import SAVINGS
from rtk_ledger.queries.trend import trend
from rtk_ledger.queries.verdicts import RULES, verdicts
from rtk_ledger.web.rendering import Figures, page
from rtk_ledger.web.view import PageView, View

router = APIRouter(include_in_schema=False)
_WIDE = (*SAVINGS, "regressions", "unproven", "observed", "fail_opens")


@router.get("/")
def overview(view: PageView) -> HTMLResponse:
    return _overview(view, "agent", "family")


@router.get("/agents")
def agents(view: PageView) -> HTMLResponse:
    return page(
        view, "agents.html", lambda: _rankings(view, _WIDE, agent=100, host=100, project=15) | _verdicts(view)
    )


@router.get("/agents/{name:path}")
def agent(view: PageView, name: str) -> HTMLResponse:
    return _overview(view.about("agent", name), "host", "family")


@router.get("/hosts/{name:path}")
def host(view: PageView, name: str) -> HTMLResponse:
    return _overview(view.about("host", name), "agent", "family")


@router.get("/commands")
def commands(view: PageView) -> HTMLResponse:
    return page(view, "commands.html", lambda: _rankings(view, _WIDE, family=100))


@router.get("/commands/{name:path}")
def command(view: PageView, name: str) -> HTMLResponse:
    view = view.about("family", name)
    ledger = view.site.ledger

    def figures() -> Figures:
        return _savings(view, "agent", "outcome") | {
            "measurements": measurements(ledger, view.where.family or ""),
            "latest": entry_page(ledger, view.where, size=8).entries,
        }

    return page(view, "command.html", figures)


def _overview(view: View, *dimensions: str) -> HTMLResponse:
    ledger, prices = view.site.ledger, view.site.settings.prices

    def figures() -> Figures:
        worth = money(ledger, view.where, prices)
        own = {"money": worth, "untouched": untouched(ledger, view.where)}
        return _savings(view, *dimensions) | _verdicts(view, "agent" in dimensions) | own

    return page(view, "overview.html", figures)


def _savings(view: View, *dimensions: str) -> Figures:
    ledger = view.site.ledger
    return _rankings(view, SAVINGS, **dict.fromkeys(dimensions, 8)) | {
        "whole": headline(ledger, view.where, view.previous),
        "trend": trend(ledger, view.where, SAVINGS),
        "footings": footings(ledger, view.where),
    }


def _rankings(view: View, measures: tuple[str, ...], **shown: int) -> Figures:
    """`shown` says how many rows of each dimension the page has room for."""
    ledger, order = view.site.ledger, view.options.get("sort", "impact")
    found = {
        name: ranking(ledger, view.where, name, view.previous, order, measures, shown[name]) for name in shown
    }
    return {"rankings": found, "shown": shown}


def _verdicts(view: View, wanted: bool = True) -> Figures:
    judged = wanted and view.where == view.where.whole_calls()
    return {"verdicts": verdicts(view.site.ledger, view.where) if judged else {}, "rules": RULES}
