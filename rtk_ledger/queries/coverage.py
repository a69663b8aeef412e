"""What a total rests on, and the output that rtk never saw."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from rtk_ledger.queries.filter import CHOICES, Filter
from rtk_ledger.queries.totals import SAVINGS, SHARE, Totals, ratio, totals_by
from rtk_ledger.records import THROUGH_RTK, TINY_BYTES
from rtk_ledger.store.ledger import Ledger

UNTOUCHED = ("passthrough", "not_installed", "fail_open", "bypassed")


class Footing(Struct):
    evidence: str
    entries: int
    claimed_tokens: int
    saved_tokens: int | None  # null where it is unknown
    entry_share: float | None
    # Of the gains and losses together, since a share of a net figure can pass 100%.
    weight: float | None


class Untouched(Struct):
    family: str
    outcome: str
    entries: int
    tokens: int
    tokens_each: int


class Unfiltered(Untouched):
    usual_share: float | None  # what rtk saved of this family when it did filter it


def footings(ledger: Ledger, where: Filter) -> list[Footing]:
    found = {
        key[0]: sums
        for key, sums in totals_by(ledger, where, ["evidence"], (*SAVINGS, "lost_tokens")).items()
    }
    entries = sum(sums.entries for sums in found.values())
    moved = {name: sums.saved_tokens + 2 * sums.lost_tokens for name, sums in found.items()}
    return [
        Footing(
            name,
            sums.entries,
            sums.claimed_tokens,
            sums.saved_tokens or sums.known_saving,
            ratio(sums.entries, entries),
            None if sums.unknown else ratio(moved[name], sum(moved.values())),
        )
        for name in CHOICES["evidence"]
        if (sums := found.get(name))
    ]


def untouched(ledger: Ledger, where: Filter) -> list[Untouched]:
    """The families whose outputs are large on average, most tokens first."""
    found = _raw_outputs(ledger, where, UNTOUCHED)
    return [each for each, size in found if size > TINY_BYTES * each.entries]


def unfiltered(ledger: Ledger, where: Filter) -> list[Unfiltered]:
    """What reached the model raw because rtk failed."""
    found = _raw_outputs(ledger, where, ["fail_open"])
    usual = totals_by(ledger, where.whole_calls(), ["family"], SHARE, outcome=THROUGH_RTK) if found else {}
    return [
        Unfiltered(**asdict(each), usual_share=usual.get((each.family,), Totals()).saved_share)
        for each, _ in found
    ]


def _raw_outputs(ledger: Ledger, where: Filter, outcomes: Sequence[str]) -> list[tuple[Untouched, int]]:
    """Each comes with its bytes."""
    measures = "entries", "after_bytes", "after_tokens"
    found = totals_by(ledger, where, ["family", "outcome"], measures, outcome=outcomes)
    return [
        (
            Untouched(family, outcome, sums.entries, sums.after_tokens, sums.after_tokens // sums.entries),
            sums.after_bytes,
        )
        for (family, outcome), sums in sorted(found.items(), key=lambda item: -item[1].after_tokens)
    ]
