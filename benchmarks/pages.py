"""Times the first request of each page and API call, on a real server."""

import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from benchmarks.processes import LEDGER
from benchmarks.workload import projects

_SORTS = ("oldest", "saved", "lost", "largest")
_GROUPS = ("agent", "family", "project", "day")


def addresses(agent: str, entries: int) -> Iterator[tuple[str, str]]:
    """Yield each address with its kind."""
    today = datetime.now(UTC).date()
    month = {"since": today - timedelta(45), "until": today - timedelta(15)}
    busy, quiet = projects()[0].path, projects()[-1].path
    filters = [
        {},
        {"agent": agent},
        {"family": "git status"},
        {"family": "terraform plan"},
        {"project": busy},
        {"project": quiet},
        {"project": busy, "family": "grep"},
        {"project": quiet, "family": "git status"},
        {"project": busy, "family": "terraform plan"},
        {"project": busy, "agent": agent},
        {"family": "git status", "evidence": "reported"},
        {"project": busy, "evidence": "unproven"},
        {"evidence": "unproven"},
        {"regression": "tiny"},
        {"regression": "any", "family": "git status"},
        month,
        {"project": busy, "family": "grep", **month},
    ]
    paths = [
        *("/", "/agents", f"/agents/{agent}", "/hosts/laptop", "/commands", "/commands/grep", "/regressions"),
        *("/fail-open", "/entries", *(f"/entries?sort={sort}" for sort in _SORTS)),
        *(f"/api/v1/{name}" for name in ("summary", "entries", "regressions", "money", "surfaces")),
        *(f"/api/v1/breakdown?by={group}" for group in _GROUPS),
    ]
    for chosen in filters:
        query = urlencode(chosen if "since" in chosen else {"period": "all", **chosen})
        for path in paths:
            yield "API" if path.startswith("/api") else "Pages", f"{path}{'&' if '?' in path else '?'}{query}"
    yield "Pages", "/reports"
    yield "Pages", f"/reports/{today - timedelta(14):%G-W%V}"
    for text in ("git", "terraform", "no-such-text"):
        yield "Search", f"/entries?period=all&q={text}"
        yield "Sorted search", f"/entries?period=all&q={text}&sort=lost"
    for sort in ("newest", *_SORTS):
        yield "Deep paging", f"/entries?period=all&sort={sort}&page={entries // 100}"


@contextmanager
def serving(env: Mapping[str, str]) -> Iterator[str]:
    command = LEDGER, "serve", "--port", "0", "--no-import"
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.findall(r"http://[\w.:]+", server.stdout.readline() if server.stdout else "")[0]
            time_request(f"{url}/healthz")
            yield url
        finally:
            server.terminate()


def time_request(url: str) -> float:
    opener, began = build_opener(ProxyHandler({})), time.perf_counter()
    try:
        with opener.open(url) as response:
            response.read()
    except HTTPError as error:
        raise SystemExit(f"{url} answered {error.code}.") from error
    return time.perf_counter() - began


def time_pages(env: Mapping[str, str], agent: str, entries: int) -> dict[str, list[tuple[float, str]]]:
    """Return the times of each kind, fastest first."""
    found: dict[str, list[tuple[float, str]]] = {}
    with serving(env) as url:
        for kind, address in addresses(agent, entries):
            found.setdefault(kind, []).append((time_request(url + address), address))
    return {kind: sorted(times) for kind, times in found.items()}
