"""What a total rests on, and the output that rtk never saw."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct

from rtk_ledger.queries.breakdown import added
from rtk_ledger.queries.filter import CHOICES, Filter
from rtk_ledger.queries.totals import SAVINGS, Totals, ratio, totals_by
from rtk_ledger.store.ledger import Ledger

UNTOUCHED = ("passthrough", "not_installed", "fail_open", "bypassed")
THROUGH_RTK = ("rewritten", "direct")
# The same size that parts a tiny output from the rest.
_LARGE_BYTES = 1024


class Footing(Struct):
    evidence: str
    entries: int
    claimed_tokens: int
    saved_tokens: int | None  # null where it is unknown
    entry_share: float | None
    # Of the gains and losses together, since a share of a net figure can pass 100%.
    saved_share: float | None


class Untouched(Struct):
    family: str
    outcome: str
    entries: int
    tokens: int
    tokens_each: int
    usual_share: float | None  # what rtk saved of this family when it did filter it


def footings(ledger: Ledger, where: Filter) -> list[Footing]:
    found = {name: sums for (name,), sums in totals_by(ledger, where, ["evidence"], SAVINGS).items()}
    entries = sum(sums.entries for sums in found.values())
    moved = sum(abs(sums.saved_tokens) for sums in found.values())
    return [
        Footing(
            name,
            sums.entries,
            sums.claimed_tokens,
            None if sums.unknown else sums.saved_tokens,
            ratio(sums.entries, entries),
            ratio(abs(sums.saved_tokens), moved),
        )
        for name in CHOICES["evidence"]
        if (sums := found.get(name))
    ]


def untouched(ledger: Ledger, where: Filter) -> list[Untouched]:
    """The families whose outputs are large on average, most tokens first."""
    found = _by_outcome(ledger, where)
    large = [key for key, sums in found.items() if sums.after_bytes > _LARGE_BYTES * sums.entries]
    return _rows(found, [key for key in large if key[1] in UNTOUCHED])


def unfiltered(ledger: Ledger, where: Filter) -> list[Untouched]:
    """What reached the model raw because rtk failed."""
    found = _by_outcome(ledger, where)
    return _rows(found, [key for key in found if key[1] == "fail_open"])


def _by_outcome(ledger: Ledger, where: Filter) -> dict[tuple[str, ...], Totals]:
    return totals_by(ledger, where, ["family", "outcome"], ("entries", "after_bytes", *SAVINGS[3:5]))


def _rows(found: Mapping[tuple[str, ...], Totals], keys: list[tuple[str, ...]]) -> list[Untouched]:
    filtered = defaultdict(list)
    for (family, outcome), sums in found.items():
        if outcome in THROUGH_RTK:
            filtered[family].append(sums)
    rows = []
    for family, outcome in keys:
        sums, usual = found[family, outcome], added([Totals(), *filtered[family]])
        each = sums.after_tokens // sums.entries
        rows.append(Untouched(family, outcome, sums.entries, sums.after_tokens, each, usual.saved_share))
    return sorted(rows, key=lambda row: -row.tokens)
