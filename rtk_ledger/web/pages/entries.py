"""The list of entries, and the page that shows how one entry's figure was reached."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from fastapi.responses import HTMLResponse

from rtk_ledger.queries.entries import LAST_PAGE, SORTS, call_of, entry_page
from rtk_ledger.queries.matching_entries import step_named
from rtk_ledger.web.rendering import Figures, page, render
from rtk_ledger.web.view import PageView

router = APIRouter(include_in_schema=False)
_Key = Annotated[int, Path(gt=-(2**63), lt=2**63)]


@router.get("/entries")
def entries(view: PageView) -> HTMLResponse:
    search, sort = view.options.get("q", ""), view.options.get("sort", "newest")
    number = view.number("page", 1, LAST_PAGE)

    def figures() -> Figures:
        found = entry_page(view.site.ledger, view.where, search, sort, number)
        return {"found": found, "search": search, "sort": sort, "sorts": SORTS, "step": step_named(search)}

    return page(view, "entries.html", figures)


@router.get("/entries/{time_us}/{seq}")
def entry(view: PageView, time_us: _Key, seq: _Key) -> HTMLResponse:
    if not (found := call_of(view.site.ledger, view.options.get("on", ""), time_us, seq)):
        raise HTTPException(404, "There is no such entry. A later import may have joined it to its call.")
    return render(view.site, "entry.html", {"view": view, "entry": found[0], "others": found[1]})
