"""Finds the calls that were under way when a capture began."""

import heapq
from collections.abc import Iterator
from itertools import islice

from rtk_ledger.accounting.captures.wrapped import wrapped_commands
from rtk_ledger.records import SECOND, Call

# Logs round their times, and may stamp a call just after it starts.
SLACK = SECOND
# Bounds the work for one capture, however many calls overlap.
_MAX_CANDIDATES = 64

# Is filled with each call and a capture that was made one with it.
Joined = list[tuple[Call, Call]]


class Holder:
    """A call, and the captures that have been placed in it."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.wrapped = wrapped_commands(call.asked)
        self.placed: dict[int, Call] = {}  # by place in `wrapped`; -1 is the whole command
        self.runs: list[Call] = []
        self.guessed = False


class Timeline:
    """Gives the calls under way at each of a rising series of times. They are added in order of start."""

    def __init__(self) -> None:
        self.holders: list[Holder] = []
        self._started = 0
        self._open: dict[int, Holder] = {}
        self._ends: list[tuple[int, int]] = []

    def at(self, time_us: int) -> Iterator[Holder]:
        while self._started < len(self.holders):
            holder = self.holders[self._started]
            if holder.call.time_us - SLACK > time_us:
                break
            self._open[self._started] = holder
            heapq.heappush(self._ends, (holder.call.ended_us + SLACK, self._started))
            self._started += 1
        while self._ends and self._ends[0][0] < time_us:
            del self._open[heapq.heappop(self._ends)[1]]
        return islice(reversed(self._open.values()), _MAX_CANDIDATES)


def overhang(call: Call, capture: Call) -> int:
    """Return by how much the capture sticks out of the call's time window."""
    early = max(0, call.time_us - capture.time_us)
    return early if call.background else early + max(0, capture.ended_us - call.ended_us)
