"""Places each capture of `rtk-ledger run` in the call that started it, by time and text."""

from collections import defaultdict
from collections.abc import Hashable

from msgspec.structs import replace

from rtk_ledger.accounting.captures.timeline import SLACK, Holder, Joined, Timeline, overhang
from rtk_ledger.accounting.captures.wrapped import Wrapped, mentions_run, same_words, unwrap
from rtk_ledger.records import UNATTRIBUTED, Call, Outcome

# A call that holds several commands takes the first of these that any of them had.
_TELLING: tuple[Outcome, ...] = ("fail_open", "rewritten", "denied", "passthrough")


def join_runs(calls: list[Call], runs: list[Call], joined: Joined) -> list[Call]:
    if not runs:
        return calls
    timelines: dict[Hashable, Timeline] = defaultdict(Timeline)
    holders = [Holder(call) for call in calls]
    for holder in holders:
        if holder.call.ran != "":
            for key in {*map(same_words, [holder.call.asked, *(each.command for each in holder.wrapped)])}:
                timelines[key].holders.append(holder)
            timelines["" if mentions_run(holder.call.asked) else f"agent {holder.call.agent}"].holders.append(
                holder
            )
    alone: list[Call] = []
    for run in runs:
        words = same_words(run.asked)
        near = [
            holder for key in (words, "", f"agent {run.agent}") for holder in timelines[key].at(run.time_us)
        ]
        fits = [(fit, holder) for holder in dict.fromkeys(near) if (fit := _fit(holder, run, words))]
        if not fits:
            alone.append(run)
            continue
        (rank, place), best = min(fits, key=lambda each: (each[0][0], each[1].call.ended_us))
        tied = [holder for fit, holder in fits if fit[0] == rank]
        for holder in tied:
            holder.guessed |= len(tied) > 1
        best.runs.append(run)
        joined.append((best.call, run))
        if place is not None:
            best.placed.setdefault(place, run)
    return [_with_runs(holder) if holder.runs else holder.call for holder in holders] + alone


def _fit(holder: Holder, run: Call, words: tuple[str, ...]) -> tuple[tuple[int, ...], int | None] | None:
    """Return how well the call explains the run, lowest first, and which of its commands that was."""
    call, outside = holder.call, overhang(holder.call, run)
    same_session = bool(run.session) and run.session == call.session
    own = run.agent == call.agent or same_session
    if outside > SLACK:
        return None

    def may_be(wrapped: Wrapped) -> bool:
        return wrapped.agent == run.agent if wrapped.agent else own or run.agent == UNATTRIBUTED

    free = [
        (same_words(wrapped.command) != words, at in holder.placed, at)
        for at, wrapped in enumerate(holder.wrapped)
        if may_be(wrapped) and (wrapped.repeated or at not in holder.placed)
        if wrapped.expands or same_words(wrapped.command) == words
    ]
    elsewhere = bool(call.directory and run.directory) and call.directory != run.directory
    # An agent whose shell is `run` logs the bare command; so does one that never met `run`.
    as_shell = own or (run.agent == UNATTRIBUTED and not elsewhere and call.outcome != "rewritten")
    quoted = not holder.wrapped and mentions_run(call.asked) and {*words} <= {*same_words(call.asked)}
    place: int | None
    if free:
        expanded, _, place = min(free)
        doubt = int(expanded)
    elif as_shell and not holder.runs and same_words(call.asked) == words:
        doubt, place = 0, -1
    elif (own or quoted) and not outside and (same_session or not (run.session and call.session)):
        doubt, place = 2, None  # started by a script, whose output the log already counts
    else:
        return None
    return (doubt, outside, not same_session, not own, elsewhere), place


def _with_runs(holder: Holder) -> Call:
    call, runs, placed = holder.call, holder.runs, holder.placed
    parts = runs + [call] * (call.outcome in ("fail_open", "rewritten") and not call.inferred)
    telling = min(parts, key=lambda part: (*_TELLING, part.outcome).index(part.outcome))
    unplaced = [run.ran or run.asked for run in runs if not placed]
    if -1 in placed:
        asked, ran = call.asked, placed[-1].ran or call.asked
    else:
        asked = unwrap(call.asked, {at: run.asked for at, run in placed.items()})
        ran = unwrap(call.ran or call.asked, {at: run.ran or run.asked for at, run in placed.items()})
    output = call.output
    if len(runs) == 1 and placed and not (output.listing or output.cut) and asked == runs[0].asked:
        output = replace(output, listing=runs[0].output.listing)
    return replace(
        call,
        asked=asked,
        ran="\n".join([ran, *unplaced]),
        outcome=telling.outcome,
        cause=telling.cause,
        inferred=holder.guessed or not placed,
        opaque=call.opaque or not placed,
        output=output,
        rewrite_us=call.rewrite_us + sum(run.rewrite_us for run in runs),
    )
