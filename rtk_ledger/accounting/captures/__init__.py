"""Makes one call of each event that both an agent's log and our own capture saw.

A plugin knows the call's id. `rtk-ledger run` does not, so it is placed by time and text. A capture joins
at most one call and then no longer stands alone, so not even a tie can count it twice.
"""

from collections import defaultdict
from collections.abc import Hashable

from msgspec.json import encode
from msgspec.structs import replace

from rtk_ledger.accounting.captures.runs import join_runs
from rtk_ledger.accounting.captures.timeline import Holder, Timeline, overhang
from rtk_ledger.records import Call


def merge_captures(calls: list[Call]) -> list[Call]:
    """Return one host's calls, in an order of their own if any is a capture. No argument is changed."""
    if not any(call.captured for call in calls):
        return calls
    ordered = sorted(calls, key=_order)
    logged = [call for call in ordered if not call.captured]
    observed = [call for call in ordered if call.captured and call.call_id]
    runs = [call for call in ordered if call.captured and not call.call_id]
    return sorted(join_runs(sorted(_join_by_id(logged, observed), key=_order), runs), key=_order)


def _order(call: Call) -> tuple[int, str, str, bytes]:
    return call.time_us, call.agent, call.key, encode(call)


def _join_by_id(logged: list[Call], observed: list[Call]) -> list[Call]:
    # Some providers repeat ids, and compaction can move a call to a new session; time settles both.
    timelines: dict[Hashable, Timeline] = defaultdict(Timeline)
    in_session: dict[Hashable, Holder] = {}
    holders = [Holder(call) for call in logged]
    for holder in holders:
        timelines[holder.call.agent, holder.call.call_id].holders.append(holder)
        in_session.setdefault((holder.call.agent, holder.call.session, holder.call.call_id), holder)
    alone: list[Call] = []
    for capture in observed:
        found = [
            holder
            for holder in timelines[capture.agent, capture.call_id].at(capture.time_us)
            if not holder.runs
            and (holder.call.session == capture.session or holder.call.asked == capture.asked)
        ]
        found.sort(key=lambda each: (each.call.session != capture.session, overhang(each.call, capture)))
        named = in_session.get((capture.agent, capture.session, capture.call_id))
        if found and (named is None or found[0].call.session == capture.session):
            named = found[0]
        if named is None or named.runs:
            alone.append(capture)
        else:
            named.runs.append(capture)
    return [_observed(each.call, each.runs[0]) if each.runs else each.call for each in holders] + alone


def _observed(call: Call, capture: Call) -> Call:
    merged = replace(call, rewrite_us=capture.rewrite_us or call.rewrite_us)
    stated = call.outcome in ("fail_open", "rewritten") and not call.inferred
    if call.outcome in ("denied", "blocked") or (stated and capture.inferred):
        return merged
    return replace(
        merged, ran=capture.ran, outcome=capture.outcome, cause=capture.cause, inferred=capture.inferred
    )
