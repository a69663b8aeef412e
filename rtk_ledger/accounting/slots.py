"""Finds the places in a call where rtk ran, each of which can claim one of rtk's rows."""

from msgspec import Struct

from rtk_ledger.records import LONGEST_CALL, Call, RtkRow
from rtk_ledger.text.family import Invocation, step_invocation
from rtk_ledger.text.shell import Step, resolve, steps

# Logs stamp milliseconds, and rtk nanoseconds.
_CLOCK_SLACK = 1000


class Slot(Struct, gc=False, eq=False):
    asked: Step
    wanted: Invocation  # what the model asked for
    ran: Invocation
    directory: str
    certain: bool  # False when the log cannot tell whether it was rewritten

    @property
    def repeats(self) -> bool:
        """Whether it can leave several rows: in a loop, or as a read, which leaves one for each file."""
        if self.asked.repeated or self.wanted.family != "cat":
            return self.asked.repeated
        files = [word for word in self.wanted.words[1:] if not word.startswith("-")]
        return len(files) > 1 or any(mark in word for word in files for mark in "*?[{$")


class Run(Struct, gc=False, eq=False):
    slot: Slot
    row: RtkRow


class Site(Struct, eq=False):
    """A call, and what matching finds out about it."""

    call: Call
    since_us: int
    until_us: int
    slots: list[Slot]
    logged: bool = True  # False when only rtk's hook saw it, so that its output is unknown
    runs: list[Run] = []
    tied: tuple[RtkRow, ...] = ()  # the rows that fit another call as well


def site_of(call: Call, hooked_us: int | None = None, logged: bool = True) -> Site:
    """`hooked_us` is when rtk's hook saw the call, which is a later and tighter start."""
    latest = call.time_us + LONGEST_CALL - 1
    since = max(call.time_us, min(hooked_us or 0, call.ended_us))
    until = latest if call.background else min(call.ended_us + _CLOCK_SLACK, latest)
    return Site(call, since, until, _slots(call), logged)


def _slots(call: Call) -> list[Slot]:
    if call.ran is not None and "rtk" not in call.ran:
        return []
    asked = _working(call.asked)
    ran = asked if call.ran is None else _working(call.ran)
    # A rewrite keeps the steps and their order. A script that computes its commands does not.
    pairs = zip(asked if len(asked) == len(ran) else ran, ran, strict=True)
    may_be_rewritten = call.ran is None and call.outcome not in ("blocked", "denied")
    return [
        Slot(step, wanted, actual, resolve(call.directory, ran_step), actual.through_rtk)
        for (step, wanted), (ran_step, actual) in pairs
        if actual.through_rtk or may_be_rewritten
    ]


def _working(command: str) -> list[tuple[Step, Invocation]]:
    found = ((step, step_invocation(step)) for step in steps(command))
    return [(step, each) for step, each in found if not each.quiet]
