"""The dashboard and its API as one application."""

import logging
from http import HTTPStatus
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from rtk_ledger.accounting.prices import list_rates
from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.web import api, assets, downloads
from rtk_ledger.web.openapi import add_components
from rtk_ledger.web.pages import entries, losses, reports, savings
from rtk_ledger.web.rendering import SAFE_HEADERS, render, templates
from rtk_ledger.web.site import Site


def create_app(site: Site) -> FastAPI:
    # FastAPI's own pages of documentation would load their scripts from a CDN.
    app = FastAPI(title="rtk-ledger", version=version("rtk-ledger"), docs_url=None, redoc_url=None)
    app.state.site = site
    for module in (savings, losses, entries, reports, downloads, api, assets):
        app.include_router(module.router)
    for kind in (LedgerError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    add_components(app)
    # Compiling the templates and loading the price list take a second, which no visitor should wait for.
    templates()
    list_rates("gpt-4o")
    return app


def _explain(request: Request, error: Exception) -> Response:
    headers = SAFE_HEADERS
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, headers | dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        status, message = 400, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
    elif isinstance(error, BadInput):
        status, message = 400, str(error)
    else:
        logging.getLogger("uvicorn.error").error("%s", error)
        status, message = 503, str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message}, status, headers)
    context = {"title": HTTPStatus(status).phrase, "message": message, "status": status}
    response = render(request.app.state.site, "problem.html", context, status)
    response.headers.update(headers)
    return response
