"""CSV of the entries, of their totals, and of every other table on the pages."""

from collections.abc import Callable, Sequence
from itertools import chain

from fastapi import APIRouter, HTTPException
from fastapi.responses import Response, StreamingResponse
from msgspec import Struct

from rtk_ledger.errors import BadInput
from rtk_ledger.queries.audit import Compared, measurements
from rtk_ledger.queries.breakdown import groupings
from rtk_ledger.queries.coverage import Footing, Unfiltered, Untouched, footings, unfiltered, untouched
from rtk_ledger.queries.faults import Fault, faults
from rtk_ledger.queries.money import ModelMoney, money
from rtk_ledger.queries.regressions import Family, regressions
from rtk_ledger.queries.summary import Step, summarize
from rtk_ledger.queries.surfaces import SurfaceHealth
from rtk_ledger.report.csv_export import export_csv
from rtk_ledger.report.table_csv import records_csv
from rtk_ledger.web.openapi import described
from rtk_ledger.web.rendering import SAFE_HEADERS
from rtk_ledger.web.view import DataView, View

router = APIRouter(tags=["downloads"], default_response_class=Response)


def _bridge(view: View) -> list[Step]:
    found = summarize(view.site.ledger, view.where)
    return [Step("claimed", found.claimed_tokens), *found.bridge, Step("saved", found.saved_tokens)]


TABLES: dict[str, tuple[type[Struct], Callable[[View], Sequence[Struct]]]] = {
    "bridge": (Step, _bridge),
    "evidence": (Footing, lambda view: footings(view.site.ledger, view.where)),
    "untouched": (Untouched, lambda view: untouched(view.site.ledger, view.where)),
    "unfiltered": (Unfiltered, lambda view: unfiltered(view.site.ledger, view.where)),
    "faults": (Fault, lambda view: faults(view.site.ledger, view.where)),
    "regressions": (Family, lambda view: regressions(view.site.ledger, view.where).families),
    "models": (
        ModelMoney,
        lambda view: money(view.site.ledger, view.where, view.site.settings.prices).models,
    ),
    "measurements": (Compared, lambda view: measurements(view.site.ledger, view.where.family or "")),
    "surfaces": (SurfaceHealth, View.surfaces),
}


@router.get("/export.csv", openapi_extra=described(None, "by", "q"))
def export(view: DataView) -> StreamingResponse:
    """The entries, or with `by` their totals."""
    if "by" in view.options and "q" in view.options:
        raise BadInput("q searches single entries, and cannot be summed with by.")
    by = groupings(view.options["by"]) if "by" in view.options else []
    pieces = export_csv(view.site.ledger, view.where, by, view.options.get("q", ""))
    # Taken now, so that a fault is an error response and not an empty file.
    first = next(pieces)
    name = f"rtk-ledger-{'-'.join(['by', *by]) if by else 'entries'}.csv"
    return StreamingResponse(chain([first], pieces), headers=attachment(name), media_type="text/csv")


@router.get("/tables/{name}.csv", openapi_extra=described(None))
def table(view: DataView, name: str) -> Response:
    """One of the pages' other tables."""
    if name not in TABLES:
        raise HTTPException(404, f"There is no such table. There are: {', '.join(TABLES)}.")
    kind, rows = TABLES[name]
    return Response(records_csv(kind, rows(view)), 200, attachment(f"rtk-ledger-{name}.csv"), "text/csv")


def attachment(name: str) -> dict[str, str]:
    return SAFE_HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
