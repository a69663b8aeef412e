"""The style sheet and the scripts, all served from here and none from a CDN."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from rtk_ledger.resources import resource

router = APIRouter(include_in_schema=False)


@cache
def _files() -> dict[str, Path]:
    # Only Plotly's script is used; importing its Python package would add to every start.
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    script = Path(plotly.origin).with_name("package_data") / "plotly.min.js"
    return {path.name: path for path in [script, *(resource("templates") / "static").iterdir()]}


@cache
def asset_url(name: str) -> str:
    """The address changes with the file, so a browser may keep it for good."""
    status = _files()[name].stat()
    return f"/static/{name}?v={status.st_size:x}-{status.st_mtime_ns // 10**9:x}"


@router.get("/static/{name}")
async def asset(name: str) -> FileResponse:
    if name not in _files():
        raise HTTPException(404)
    return FileResponse(_files()[name], headers={"Cache-Control": "private, max-age=31536000, immutable"})
