"""Finds the measurement that is an entry's own: the same command and directory, and rtk's same counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rtk_ledger.accounting.baseline import Baseline
from rtk_ledger.records import Measurement, RtkRow
from rtk_ledger.text.family import command_family, step_invocation
from rtk_ledger.text.shell import steps


class Measurements:
    def __init__(self, measurements: Iterable[Measurement]) -> None:
        self._by_counts: defaultdict[tuple[int, int, str], list[Measurement]] = defaultdict(list)
        for each in measurements:
            self._by_counts[each.rtk_input, each.rtk_output, each.project].append(each)

    def __bool__(self) -> bool:
        return bool(self._by_counts)

    def find(self, row: RtkRow, pipeline: str) -> Measurement | None:
        """For a run with no log. Up to 0.45, rtk's own wording is then all there is of the command."""
        found = self._nearest(row, pipeline)
        return None if found and row.legacy and doubt_about(command_family(pipeline), legacy=True) else found

    def alike(self, row: RtkRow) -> Sequence[Measurement]:
        """Those with the row's counts and directory, whatever their command."""
        return self._by_counts.get((row.input_tokens, row.output_tokens, row.project), ())

    def _nearest(self, row: RtkRow, pipeline: str) -> Measurement | None:
        """Of several that fit, the nearest in time saw the files most as they were."""
        same = (each for each in self.alike(row) if _words(each.command) == _words(pipeline))
        return min(same, key=lambda each: abs(each.time_us - row.time_ns // 1000), default=None)

    def baseline(self, row: RtkRow, pipeline: str) -> Baseline | None:
        if (found := self._nearest(row, pipeline)) is None:
            return None
        more_tokens = None if found.estimated else found.raw_tokens - found.filtered_tokens
        more_bytes = found.raw_bytes - found.filtered_bytes
        return Baseline("measured", "measurement", more_bytes, more_tokens, found.filtered_bytes)


def doubt_about(family: str, legacy: bool) -> str:
    """Say why a command in rtk's history may not be the one that was typed, or return ""."""
    if family == "cat":
        return "rtk's history has it as cat, but it may have been head or tail"
    if legacy and family == "ls":
        return "rtk up to 0.45 stores every listing as ls -la"
    if legacy and family in ("grep", "rg", "find"):
        return "rtk up to 0.45 stores a search without its quotes or with other options"
    return ""


def _words(pipeline: str) -> list[tuple[tuple[str, ...], bool]]:
    """Output that went to a file is not the output that was measured."""
    return [(step_invocation(step).words, step.diverted) for step in steps(pipeline)]
