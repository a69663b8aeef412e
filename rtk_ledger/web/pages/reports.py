"""The list of weeks, and each week's report."""

from typing import cast, get_args

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response

from rtk_ledger.errors import not_one_of
from rtk_ledger.queries.weekly import weekly, weeks_held
from rtk_ledger.queries.weeks import Week
from rtk_ledger.report.weekly import Form, render_report
from rtk_ledger.web.downloads import attachment
from rtk_ledger.web.rendering import page, render
from rtk_ledger.web.view import PageView

router = APIRouter(include_in_schema=False)
_MEDIA = {"html": "text/html", "md": "text/markdown", "json": "application/json"}


@router.get("/reports")
def reports(view: PageView) -> HTMLResponse:
    site = view.site

    def figures() -> dict[str, object]:
        return {"weeks": weeks_held(site.ledger, view.where), "current": Week.of(site.today)}

    return page(view, "reports.html", figures, dated=False)


@router.get("/reports/{name}")
def report(view: PageView, name: str) -> Response:
    site, week = view.site, Week.parse(name)
    form = view.options.get("format", "").lower()
    if form not in ("", *get_args(Form)):
        raise not_one_of("format", get_args(Form), form)
    found = weekly(site.ledger, site.settings, week, view.where, site.now())
    if form:
        text = render_report(found, cast(Form, form))
        return Response(text, headers=attachment(f"rtk-ledger-{week}.{form}"), media_type=_MEDIA[form])
    return render(site, "report.html", {"view": view, "report": found, "week": week, "dated": False})
