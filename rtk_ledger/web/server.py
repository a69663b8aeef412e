"""Listens on a port, and serves the dashboard behind its guard."""

import errno
import gc
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from rtk_ledger.errors import LedgerError
from rtk_ledger.opening import open_ledger
from rtk_ledger.settings import Settings
from rtk_ledger.web import operations
from rtk_ledger.web.app import create_app
from rtk_ledger.web.guard import Access, Guard
from rtk_ledger.web.ingest import ingest_router
from rtk_ledger.web.site import ImportStatus, Site
from rtk_ledger.web.watcher import Watcher

_COLLECT_SECONDS = 30
_OPTIONS: dict[str, Any] = {
    "log_level": "warning",
    "server_header": False,
    "ws": "none",
    "timeout_graceful_shutdown": 5,
}


def serve(
    settings: Settings,
    *,
    port: int,
    bind: str = "127.0.0.1",
    watch: bool = True,
    sample: bool = False,
    workers: int = 1,
) -> None:
    """Serve until interrupted."""
    access = Access.of(settings, bind)
    with _listen(bind, port) as listener, open_ledger(settings) as ledger:
        site = Site(ledger, settings, sample)
        # uvicorn raises the signal again once it has stopped, and by default that would skip our clean-up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        with suppress(KeyboardInterrupt), Watcher(site) if watch else nullcontext():
            print(f"Serving {ledger.name} at {_address(listener)} (Ctrl+C stops it)", flush=True)
            if workers == 1:
                app = guarded_app(site, access)
                _collect_by_the_clock()
                uvicorn.Server(uvicorn.Config(app, **_OPTIONS)).run([listener])
            else:
                factory = partial(_worker_app, settings, access, sample, watch)
                # A worker needs seconds to load on a busy machine, and must not be taken for hung meanwhile.
                config = uvicorn.Config(
                    factory, factory=True, workers=workers, timeout_worker_healthcheck=60, **_OPTIONS
                )
                Multiprocess(config, sockets=[listener]).run()


def guarded_app(site: Site, access: Access) -> FastAPI:
    app = create_app(site)
    app.include_router(operations.router)
    app.include_router(ingest_router())
    app.add_middleware(Guard, access=access)
    return app


def _worker_app(settings: Settings, access: Access, sample: bool, watching: bool) -> FastAPI:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    app = guarded_app(Site(open_ledger(settings), settings, sample, ImportStatus(watching)), access)
    _collect_by_the_clock()
    return app


def _collect_by_the_clock() -> None:
    """A full collection takes as long as several pages. Started by allocation, it always falls within a request."""

    def collect() -> None:
        while True:
            time.sleep(_COLLECT_SECONDS)
            gc.collect()

    gc.freeze()
    gc.set_threshold(700, 10, 2**30)
    threading.Thread(target=collect, daemon=True).start()


def _leave_with_parent() -> None:
    # A worker that outlived a killed server would keep the port from its successor.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _listen(bind: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        listener = socket.create_server((bind, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise LedgerError(f"Port {port} is in use on {bind}. Choose another with --port.") from error
        raise LedgerError(f"Cannot listen on {bind} port {port}: {error}") from error
    # Connections inherit this. Without it, each response on a kept connection waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    name, port = listener.getsockname()[:2]
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"
