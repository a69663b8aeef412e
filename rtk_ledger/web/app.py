"""The dashboard and its API as one application."""

from fastapi import FastAPI

from rtk_ledger.web.site import Site


def create_app(site: Site) -> FastAPI:
    app = FastAPI(title="rtk-ledger", docs_url=None, redoc_url=None)
    app.state.site = site
    return app
