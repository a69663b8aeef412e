"""Makes one call of each event that both an agent's log and our own capture saw.

A plugin knows the call's id. `rtk-ledger run` does not, so it is placed by time and text. A capture joins
at most one call and then no longer stands alone, so not even a tie can count it twice.
"""

from collections import defaultdict
from collections.abc import Hashable

from msgspec.json import encode
from msgspec.structs import replace

from rtk_ledger.accounting.captures.runs import join_runs
from rtk_ledger.accounting.captures.timeline import Holder, Joined, Timeline, overhang
from rtk_ledger.accounting.captures.wrapped import mentions_run
from rtk_ledger.records import Call


def merge_captures(calls: list[Call], joined: Joined | None = None) -> list[Call]:
    """Return one host's calls, in an order of their own if any is a capture. No argument is changed."""
    if not any(call.captured for call in calls):
        return calls
    joined = [] if joined is None else joined
    ordered = sorted(calls, key=_order)
    logged = [call for call in ordered if not call.captured]
    observed = [call for call in ordered if call.captured and call.call_id]
    runs = _outermost([call for call in ordered if call.captured and not call.call_id], joined)
    named = sorted(_join_by_id(logged, observed, joined), key=_order)
    return sorted(join_runs(named, runs, joined), key=_order)


def _outermost(runs: list[Call], joined: Joined) -> list[Call]:
    """Where `run` is the agent's shell and the model also types it, one call leaves two captures."""
    outer = [run for run in runs if mentions_run(run.asked)]
    inner = [run for run in runs if not mentions_run(run.asked)]
    return sorted(join_runs(outer, inner, joined), key=_order) if outer else runs


def _order(call: Call) -> tuple[int, str, str, bytes]:
    return call.time_us, call.agent, call.key, encode(call)


def _join_by_id(logged: list[Call], observed: list[Call], joined: Joined) -> list[Call]:
    # Some providers repeat ids, and compaction can move a call to a new session; time settles both.
    timelines: dict[Hashable, Timeline] = defaultdict(Timeline)
    named: dict[Hashable, Holder] = {}
    holders = [Holder(call) for call in logged]
    for holder in holders:
        call = holder.call
        timelines[call.agent, call.call_id].holders.append(holder)
        named.setdefault((call.agent, call.session, call.call_id, call.asked), holder)
    alone: list[Call] = []
    for capture in observed:
        near = timelines[capture.agent, capture.call_id].at(capture.time_us)
        found = [
            each for each in near if each.call.session == capture.session or each.call.asked == capture.asked
        ]
        # Where all else agrees, the two clocks need not.
        if same := named.get((capture.agent, capture.session, capture.call_id, capture.asked)):
            found.append(same)
        if free := [each for each in found if not each.runs]:
            best = min(
                free, key=lambda each: (each.call.session != capture.session, overhang(each.call, capture))
            )
            best.runs.append(capture)
            joined.append((best.call, capture))
        else:
            alone.append(capture)
    return [_observed(each.call, each.runs[0]) if each.runs else each.call for each in holders] + alone


def _observed(call: Call, capture: Call) -> Call:
    merged = replace(call, rewrite_us=capture.rewrite_us or call.rewrite_us)
    stated = call.outcome in ("fail_open", "rewritten") and not call.inferred
    if call.outcome in ("denied", "blocked") or (stated and capture.inferred):
        return merged
    return replace(
        merged, ran=capture.ran, outcome=capture.outcome, cause=capture.cause, inferred=capture.inferred
    )
