"""What a URL asks for, and the links that lead on from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from difflib import get_close_matches
from typing import Annotated, NamedTuple, Self
from urllib.parse import quote, urlencode

from fastapi import Depends, Request

from rtk_ledger.errors import BadInput, not_one_of
from rtk_ledger.queries.filter import NONE, Filter
from rtk_ledger.queries.regression_samples import Point
from rtk_ledger.queries.surfaces import SurfaceHealth, surface_health, within
from rtk_ledger.records import Entry
from rtk_ledger.text.times import to_micros
from rtk_ledger.web.site import CurrentSite, Site


class Period(NamedTuple):
    name: str
    key: str  # its keyboard shortcut
    days: int | None


RANGES = {
    "7d": Period("7 days", "w", 7),
    "30d": Period("30 days", "m", 30),
    "90d": Period("90 days", "q", 90),
    "all": Period("All time", "a", None),
}
PAGES_PERIOD = "30d"
OWN_PAGES = {"agent": "/agents", "host": "/hosts", "family": "/commands"}
_OPTIONS = ("q", "sort", "page", "size", "by", "format", "on")
_KNOWN = (*Filter.__struct_fields__, "period", *_OPTIONS)
_MISTAKEN = {
    "command": "family",
    "from": "since",
    "start": "since",
    "to": "until",
    "end": "until",
    "search": "q",
}


@dataclass(frozen=True)
class View:
    site: Site
    path: str
    where: Filter  # with the period's dates
    period: str  # "" when the URL gives dates
    options: Mapping[str, str]  # what is not a filter
    subject: str = ""  # the dimension that the path names

    @classmethod
    def parse(cls, request: Request, site: Site, default_period: str) -> Self:
        given = _parameters(request)
        where, period = Filter.parse(given), given.get("period", default_period).lower()
        if period not in RANGES:
            raise not_one_of("period", RANGES, period)
        if where.since or where.until:
            period = ""
        elif days := RANGES[period].days:
            where = where.but(since=site.today - timedelta(days - 1), until=site.today)
        options = {name: given[name] for name in _OPTIONS if name in given}
        return cls(site, quote(request.scope["path"]), where, period, options)

    def about(self, dimension: str, name: str) -> Self:
        value = getattr(Filter.parse({dimension: name}) if name else self.where, dimension)
        if value is None:
            raise BadInput(f"The address names no {dimension}.")
        return replace(self, where=self.where.but(**{dimension: value}), subject=dimension if name else "")

    @property
    def previous(self) -> Filter | None:
        return self.where.previous(self.site.today)

    def surfaces(self) -> list[SurfaceHealth]:
        site = self.site
        return within(surface_health(site.ledger, site.settings.surfaces, to_micros(site.now())), self.where)

    def number(self, name: str, default: int, most: int) -> int:
        text = self.options.get(name, str(default)).strip()
        if not (text.isascii() and text.isdigit() and len(text) < 19 and 1 <= int(text) <= most):
            raise BadInput(f"{name} must be a whole number from 1 to {most:,}, not {text[:40]!r}.")
        return int(text)

    def state(self, **changes: object) -> dict[str, str]:
        """This page's parameters, from its first page on. A change to None removes one."""
        return self._state({**self.options, "page": None, self.subject: None, **changes})

    def here(self, **changes: object) -> str:
        return _url(self.path, self.state(**changes))

    def link(self, path: str, **changes: object) -> str:
        """Another page under the same filter."""
        return _url(path, self._state(changes))

    def tab(self, path: str) -> str:
        """Like `link`, but leaving the subject of this page behind."""
        return self.link(path, **{self.subject: None})

    def page_of(self, dimension: str, name: str) -> str:
        # A browser would resolve a name made of dots as a path.
        if not name.strip("."):
            return self.link(f"{OWN_PAGES[dimension]}/", **{dimension: name})
        return self.link(f"{OWN_PAGES[dimension]}/{quote(name, safe='')}", **{dimension: None})

    def entry(self, entry: Entry | Point) -> str:
        """The filter goes along, so that the entry's page leads back to the same view."""
        return self.link(f"/entries/{entry.time_us}/{entry.seq}", on=entry.host)

    def whole_calls(self) -> Self:
        return replace(self, where=self.where.whole_calls())

    def download(self, path: str = "/export.csv", **changes: object) -> str:
        """Downloads default to all time, so the dates are spelled out."""
        return _url(path, _spelled(self.where.parameters() | changes))

    def _state(self, changes: Mapping[str, object]) -> dict[str, str]:
        own = self.where.but(since=None, until=None) if self.period else self.where
        state: dict[str, object] = {"period": self.period or None, **own.parameters()}
        if changes.keys() & {"period", "since", "until"}:
            state |= {"period": None, "since": None, "until": None}
        state |= changes
        return _spelled(state | ({"period": None} if state["period"] == PAGES_PERIOD else {}))


def _spelled(values: Mapping[str, object]) -> dict[str, str]:
    given = {name: str(value) if isinstance(value, date | int) else value for name, value in values.items()}
    return {name: value or NONE for name, value in given.items() if isinstance(value, str)}


def _url(path: str, parameters: Mapping[str, str]) -> str:
    return f"{path}?{urlencode(parameters)}" if parameters else path


def _parameters(request: Request) -> dict[str, str]:
    """A misspelt or doubled filter would show figures for something else than was asked."""
    given: dict[str, str] = {}
    for name, value in request.query_params.multi_items():
        if name not in _KNOWN:
            if meant := _MISTAKEN.get(name) or "".join(get_close_matches(name[:40].lower(), _KNOWN, 1, 0.75)):
                raise BadInput(f"There is no parameter {name[:40]!r}. Did you mean {meant}?")
        elif value and given.setdefault(name, value) != value:
            raise BadInput(f"{name} is given twice. A filter takes one value.")
    return given


async def _page_view(request: Request, site: CurrentSite) -> View:
    return View.parse(request, site, PAGES_PERIOD)


async def _data_view(request: Request, site: CurrentSite) -> View:
    """A program cannot see that a parameter was ignored, so any that the route does not describe is refused."""
    view = View.parse(request, site, "all")
    taken = [parameter["name"] for parameter in request.scope["route"].openapi_extra["parameters"]]
    for name in request.query_params:
        if name not in taken and not name.startswith("_"):
            raise BadInput(f"There is no parameter {name[:40]!r} here. There are: {', '.join(taken)}.")
    return view


PageView = Annotated[View, Depends(_page_view)]
DataView = Annotated[View, Depends(_data_view)]
