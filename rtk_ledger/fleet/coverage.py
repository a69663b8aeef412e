"""Whether a new version of a day still holds everything that the old one did."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from rtk_ledger.records import Entry, Usage

Marks = Counter[tuple[object, ...]]


def marks_of(batches: Iterable[list[Entry]], usage: Iterable[Usage]) -> Marks:
    """Name what a day holds in ways that survive a rebuild, which can move and merge entries.

    One day covers another if its marks are `>=` the other's.
    """
    marks: Marks = Counter({("usage", each.time_us, each.agent): 1 for each in usage})
    for entry in chain.from_iterable(batches):
        if entry.call_id:
            marks["call", entry.call_id] = 1
        if entry.rtk_rows:
            marks["row", entry.rtk_input, entry.rtk_output] += 1
        if not entry.call_id and not entry.rtk_rows:
            marks["time", entry.time_us] += 1
    return marks
