"""Plotly figures as plain data.

The page's script resolves `var(--name)` colours, and opens a point's `customdata` as a link.
Plotly reads markup in every text, so users' words are escaped here.
"""

import textwrap
from collections.abc import Callable, Iterable
from datetime import timedelta
from html import escape
from itertools import accumulate
from math import log10
from typing import Any

from rtk_ledger.queries.regression_samples import Point
from rtk_ledger.queries.regressions import KINDS
from rtk_ledger.queries.summary import bridge
from rtk_ledger.queries.totals import Totals
from rtk_ledger.queries.trend import Trend
from rtk_ledger.queries.wording import STEPS, label
from rtk_ledger.text.numbers import percent, short, whole
from rtk_ledger.text.times import say_days
from rtk_ledger.web.view import View

Figure = dict[str, Any]

_GAIN, _LOSS, _CLAIM = "var(--gain)", "var(--loss)", "var(--claim)"
_COLOURS = [f"var(--series-{number})" for number in range(1, 8)]
# Series differ in shape as well, so that colour is never the only sign.
_SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x", "star"]
_PATTERNS = ["", "/", ".", "\\", "x", "-", "+"]


def waterfall(view: View, sums: Totals) -> Figure:
    steps = bridge(sums)
    names = ["rtk's claim", *(STEPS[step.step].name for step in steps), "Net saved"]
    values = [sums.claimed_tokens, *(step.tokens for step in steps), sums.saved_tokens]
    links = [view.link("/entries", q=f"step:{step.step}") for step in steps]
    trace = {
        "type": "waterfall",
        "orientation": "h",
        "measure": ["absolute", *["relative"] * len(steps), "total"],
        "y": ["<br>".join(textwrap.wrap(name, 17)) for name in names],
        "x": values,
        "text": [short(value, signed=0 < at <= len(steps)) for at, value in enumerate(values)],
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "textangle": 0,
        "hovertext": [f"{name}: {whole(value)}" for name, value in zip(names, values, strict=True)],
        "customdata": [view.link("/entries"), *links, view.link("/entries")],
        "increasing": {"marker": {"color": _GAIN}},
        "decreasing": {"marker": {"color": _LOSS}},
        "totals": {"marker": {"color": _CLAIM}},
        "connector": {"line": {"color": "var(--rule-strong)", "width": 1}},
    }
    levels = [0, *accumulate(values[:-1])]
    # Room for the labels at both ends, which Plotly leaves out of its own range.
    room = (max(levels) - min(levels) or 1) * 0.3
    extent = [min(levels) - room * (min(levels[1:]) < room), max(levels) + room]
    axes = {
        "xaxis": {"showgrid": True, "zeroline": True, "range": extent, "tickangle": 0},
        "yaxis": {"autorange": "reversed", "showgrid": False},
    }
    return {"data": [trace], "layout": axes | {"showlegend": False}}


def savings(view: View, found: Trend) -> Figure:
    saved = _over_time(view, found, "", "Net saved", lambda sums: sums.known_saving)
    lost = saved | {"name": "Net loss", "y": [y if (y or 0) < 0 else None for y in saved["y"]]}
    saved["y"] = [y if (y or 0) >= 0 else None for y in saved["y"]]
    bars = [
        bar | {"marker": {"color": colour}}
        for bar, colour in ((saved, _GAIN), (lost, _LOSS))
        if any(bar["y"])
    ]
    claimed = _over_time(view, found, "", "rtk's claim", lambda sums: sums.claimed_tokens)
    claimed |= _line(_CLAIM, "circle", found) | {"line": {"color": _CLAIM, "width": 1.5, "dash": "dot"}}
    return _timeline([*bars, claimed], found, barmode="overlay")


def before_and_after(view: View, found: Trend) -> Figure:
    before = _over_time(view, found, "", "Without rtk", lambda sums: sums.compared_tokens or None)
    after = _over_time(view, found, "", "With rtk", lambda sums: sums.compared_after or None)
    bars = [before | {"marker": {"color": _CLAIM}}, after | {"marker": {"color": _GAIN}}]
    return _timeline(bars, found)


def fail_open_rates(view: View, found: Trend) -> Figure:
    rated = [
        agent for agent, totals in found.series.items() if any(sums and sums.observed for sums in totals)
    ]
    lines = []
    for at, agent in enumerate(rated):
        narrowed = {"agent": agent, "outcome": "fail_open"}
        line = _over_time(
            view, found, agent, label("agent", agent), lambda sums: sums.fail_open_rate, _rate, **narrowed
        )
        lines.append(line | _line(_COLOURS[at % 7], _SYMBOLS[(at + at // 7) % 7], found))
    return _timeline(lines, found, yaxis={"tickformat": ".1~%", "rangemode": "nonnegative"})


def fault_causes(view: View, found: Trend) -> Figure:
    bars = [
        _over_time(view, found, cause, label("cause", cause), lambda sums: sums.calls, cause=cause)
        | {
            "marker": {
                "color": _COLOURS[at % 7],
                "pattern": {"shape": _PATTERNS[at % 7], "fillmode": "overlay"},
            }
        }
        for at, cause in enumerate(found.series)
    ]
    return _timeline(bars, found, barmode="stack")


def break_even(view: View, points: Iterable[Point]) -> Figure:
    """A logarithmic axis has no zero, so an empty output stands at one token."""
    groups: dict[str, list[Point]] = {}
    for point in points:
        groups.setdefault(point.regression, []).append(point)
    sizes = [size for each in groups.values() for p in each for size in (p.before_tokens, p.after_tokens)]
    top = max([10, *sizes]) * 1.6
    line = {"x": [0.7, top], "y": [0.7, top], "mode": "lines", "name": "Break-even", "hoverinfo": "skip"}
    traces: list[Figure] = [line | {"line": {"color": "var(--muted)", "width": 1, "dash": "dash"}}]
    for kind, members in sorted(groups.items()):
        at = ("", *KINDS).index(kind)
        traces.append(
            {
                "mode": "markers",
                "name": label("regression", kind) if kind else "Saved",
                "x": [max(point.before_tokens, 1) for point in members],
                "y": [max(point.after_tokens, 1) for point in members],
                "hovertext": [
                    f"{_text(p.command)}<br>{whole(p.before_tokens)} to {whole(p.after_tokens)} tokens"
                    for p in members
                ],
                "customdata": [view.entry(point) for point in members],
                "marker": {"color": _COLOURS[at], "symbol": _SYMBOLS[at], "size": 7, "opacity": 0.75},
            }
        )
    axis = {
        "type": "log",
        "range": [log10(0.7), log10(top)],
        "dtick": 1,
        "showgrid": True,
        "tickformat": "~s",
    }
    titles = {"xaxis": "Tokens without rtk", "yaxis": "Tokens with rtk"}
    return {
        "data": traces,
        "layout": {name: axis | {"title": {"text": text}} for name, text in titles.items()},
    }


def _over_time(
    view: View,
    found: Trend,
    series: str,
    name: str,
    figure: Callable[[Totals], float | None],
    say: Callable[[Totals], str] | None = None,
    **narrowed: str,
) -> Figure:
    """A span with no entries is a gap, never a zero."""
    trace: Figure = {"type": "bar", "name": _text(name), "x": [], "y": [], "hovertext": [], "customdata": []}
    for span, sums in zip(found.spans, found.series.get(series, ()), strict=False):
        value = figure(sums) if sums else None
        trace["x"].append(span.since.isoformat())
        trace["y"].append(value)
        text = link = ""
        if sums and value is not None:
            said = say(sums) if say else whole(int(value))
            text = f"{say_days(span.since, span.until)}<br>{trace['name']}: {said}"
            link = view.link("/entries", since=span.since, until=span.until, **narrowed)
        trace["hovertext"].append(text)
        trace["customdata"].append(link)
    return trace


def _rate(sums: Totals) -> str:
    return f"{percent(sums.fail_open_rate)}, {sums.fail_opens:,} of {sums.observed:,} calls"


def _line(colour: str, symbol: str, found: Trend) -> Figure:
    marker = {"color": colour, "symbol": symbol, "size": 6 if len(found.spans) < 45 else 4}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "marker": marker,
        "line": {"color": colour, "width": 1.5},
    }


def _timeline(traces: list[Figure], found: Trend, **layout: object) -> Figure:
    axis: Figure = {"type": "date", "tickformat": "%b %Y" if found.interval == "month" else "%-d %b"}
    if 0 < len(found.spans) < 5:
        # Plotly would otherwise put ticks at hours, and stretch one bar over the page.
        axis["range"] = [str(found.spans[0].since - timedelta(3)), str(found.spans[-1].until + timedelta(3))]
        axis["tickvals"] = [span.since.isoformat() for span in found.spans]
    return {"data": traces, "layout": {"xaxis": axis, "yaxis": {"rangemode": "tozero"}, **layout}}


def _text(words: str) -> str:
    return escape(f"{words[:69]}…" if len(words) > 70 else words, quote=False)
