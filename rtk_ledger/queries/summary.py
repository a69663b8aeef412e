"""The totals that every interface leads with, and the bridge from rtk's claim to them."""

from typing import Any

from msgspec import Struct

from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import Totals, Unknown, total
from rtk_ledger.records import BOOKED_STEPS, Entry
from rtk_ledger.store.ledger import Ledger


class Step(Struct):
    step: str
    tokens: int


class Figures(Struct):
    """Shares and rates run from 0 to 1, and are null where there is nothing to divide by."""

    calls: int
    entries: int
    claimed_tokens: int
    headline_tokens: int
    saved_tokens: int
    saved_bytes: int
    saved_share: float | None  # over the entries whose before is `compared_tokens`
    unknown: Unknown  # unless empty, the saving is not known and `saved_tokens` is only what was booked
    compared_tokens: int
    left_out: int
    before_tokens: int
    after_tokens: int
    before_bytes: int
    after_bytes: int
    regressions: int
    lost_tokens: int
    fail_opens: int
    observed_calls: int
    fail_open_rate: float | None
    blocked: int
    rtk_rows: int
    parse_fallbacks: int
    parse_fallback_rate: float | None
    unproven: int
    unmeasured: int
    tokens_estimated: int
    bridge: list[Step]


class Group(Figures):
    group: dict[str, str]


class Summary(Figures):
    encoding: str
    time_zone: str
    filter: dict[str, str]


def summarize(ledger: Ledger, where: Filter) -> Summary:
    return summary_of(ledger, where, total(ledger, where))


def summary_of(ledger: Ledger, where: Filter, sums: Totals) -> Summary:
    return Summary(
        **_figures(sums),
        encoding=ledger.encoding,
        time_zone=ledger.zone.key,
        filter=where.parameters(),
    )


def group_of(names: dict[str, str], sums: Totals) -> Group:
    return Group(**_figures(sums), group=names)


def _figures(sums: Totals) -> dict[str, Any]:
    own = {"observed_calls": sums.observed, "bridge": bridge(sums)}
    return {name: own[name] if name in own else getattr(sums, name) for name in Figures.__struct_fields__}


def bridge(sums: Totals | Entry) -> list[Step]:
    steps = [Step(name, getattr(sums, name)) for name in BOOKED_STEPS]
    rest = sums.saved_tokens - sums.claimed_tokens - sum(step.tokens for step in steps)
    return [*steps, Step("token_counting", rest)]
