"""Imports in the background, at start and whenever a source's files change."""

import os
import subprocess
import sys
import threading
import time
from typing import Self

from rtk_ledger.ingest.discovery import discover
from rtk_ledger.sources.base import Home
from rtk_ledger.web.site import Site

_POLL_SECONDS = 1.0
# Looking at thousands of files takes the pages' processor, so it gets one part in this many.
_REST_FACTOR = 20
# A full disk or a lost database can mend with no file changing.
_RETRY_SECONDS = 300
# -P keeps a module in the current folder from standing in for one of ours.
_IMPORT = (sys.executable, "-P", "-m", "rtk_ledger.tethered", "import", "--quiet")


class Watcher:
    """The import has a process of its own, so that pages stay fast while it runs."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._stopping = threading.Event()
        self._child: subprocess.Popen[str] | None = None
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._site.imports.watching = self._site.imports.running = True
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._child:
            self._child.terminate()
        self._thread.join(5)

    def _watch(self) -> None:
        imported, retry_at = None, float("inf")
        while not self._stopping.is_set():
            began = time.monotonic()
            state = _state_of_files()
            looked = time.monotonic()
            if state != imported or looked > retry_at:
                imported = state
                retry_at = float("inf") if self._import() else time.monotonic() + _RETRY_SECONDS
            rest = max(_POLL_SECONDS, (looked - began) * _REST_FACTOR, min(time.monotonic() - looked, 10))
            self._stopping.wait(rest)

    def _import(self) -> bool:
        status = self._site.imports
        status.running = True
        try:
            succeeded, messages = self._run_child()
        except OSError as error:
            succeeded, messages = False, [f"Cannot start the import: {error}"]
        if not self._stopping.is_set():
            for line in messages:
                if line not in status.messages:
                    print(line, file=sys.stderr, flush=True)
        status.messages, status.running = messages, False
        return succeeded

    def _run_child(self) -> tuple[bool, list[str]]:
        ledger, settings = self._site.ledger, self._site.settings
        # Variables rather than flags: a database URL holds a password, and anyone can list command lines.
        variables = {
            "RTK_LEDGER_DB": settings.db,
            "RTK_LEDGER_TZ": ledger.zone.key,
            "RTK_LEDGER_ENCODING": ledger.encoding,
            "RTK_LEDGER_HOST": settings.host,
            "PYTHONIOENCODING": "utf-8",
        }
        with subprocess.Popen(
            _IMPORT,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as child:
            self._child = child
            messages = [line.rstrip() for line in child.stderr or () if line.strip()]
            status = child.wait()
        if status and not messages:
            messages = [f"The import ended early, with status {status}."]
        return status == 0, messages


def _state_of_files() -> int:
    problems: list[str] = []
    files = frozenset((found.path, found.fingerprint) for found in discover(Home.own(), problems))
    return hash((files, *problems))
