"""The figures that monitoring reads, in Prometheus's form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.surfaces import surface_health
from rtk_ledger.queries.totals import totals_by
from rtk_ledger.records import SECOND
from rtk_ledger.settings import Surface
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.tokens import list_tokens

# Each metric with its measure in `Totals`. They are gauges, since a later import or `forget` can lower any.
_SUMS = {
    "calls": ("calls", "Shell tool calls."),
    "saved_tokens": ("saved_tokens", "Net tokens saved; negative where rtk cost more than it saved."),
    "saved_bytes": ("saved_bytes", "Net bytes saved."),
    "claimed_tokens": ("claimed_tokens", "Tokens that rtk claims to have saved."),
    "regressions": ("regressions", "Entries that were larger with rtk."),
    "regression_tokens": ("lost_tokens", "Tokens lost by those entries."),
    "fail_opens": ("fail_opens", "Calls that ran unfiltered through a fault."),
    "blocked_calls": ("blocked", "Calls that a fault stopped."),
    "observed_calls": ("observed", "Calls whose faults could be seen: the fail-open rate's denominator."),
    "unmeasured_entries": ("unmeasured", "Entries that went through rtk and left no row."),
}


def metrics_text(ledger: Ledger, declared: list[Surface], now_us: int) -> bytes:
    with ledger.read():
        return generate_latest(_Metrics(ledger, declared, now_us))


@dataclass
class _Metrics(Collector):
    ledger: Ledger
    declared: list[Surface]
    now_us: int

    def collect(self) -> Iterator[GaugeMetricFamily]:
        sums = totals_by(self.ledger, Filter(), ["host", "agent"])
        for name, (measure, meaning) in _SUMS.items():
            yield _gauge(name, meaning, {pair: getattr(each, measure) for pair, each in sums.items()})
        surfaces = {
            (each.host, each.agent): each for each in surface_health(self.ledger, self.declared, self.now_us)
        }
        seen = {pair: self._age(each.last_seen_us) for pair, each in surfaces.items() if each.last_seen_us}
        yield _gauge("seconds_since_last_seen", "The age of the newest entry.", seen)
        flagged = {pair: float(each.flagged) for pair, each in surfaces.items()}
        yield _gauge(
            "surface_flagged", "1 if the surface is failing, silent or otherwise needs attention.", flagged
        )
        with self.ledger.read() as connection:
            tokens = list_tokens(connection)
        pushes = GaugeMetricFamily(
            "rtk_ledger_seconds_since_last_push",
            "Since the host's token was last used, or made.",
            labels=["host"],
        )
        for token in tokens:
            pushes.add_metric([token.host], self._age(token.used_us or token.created_us))
        yield pushes

    def _age(self, time_us: int) -> float:
        return max(self.now_us - time_us, 0) / SECOND


def _gauge(name: str, meaning: str, values: Mapping[Any, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"rtk_ledger_{name}", meaning, labels=["host", "agent"])
    for labels, value in values.items():
        family.add_metric(labels, value)
    return family
