"""Joins the decisions of rtk's Claude Code hook to calls, or stands in for calls whose transcript is gone."""

from collections.abc import Sequence

from msgspec.structs import replace

from rtk_ledger.accounting.slots import Site, site_of
from rtk_ledger.records import MINUTE, Call, Decision, Outcome, Output
from rtk_ledger.text.family import command_family

AGENT = "claude-code"
# Claude Code's longest time-out for a command.
_UNLOGGED_CALL = 10 * MINUTE
_OUTCOMES: dict[str, Outcome] = {"allow": "rewritten", "ask": "rewritten", "deny": "denied"}


def sites_of(calls: Sequence[Call], decisions: Sequence[Decision]) -> list[Site]:
    unjoined = {decision.key: decision for decision in decisions}
    sites = []
    for call in calls:
        if call.agent == AGENT and (decision := unjoined.pop(call.call_id, None)):
            sites.append(site_of(_decided(call, decision), decision.time_us))
        else:
            sites.append(site_of(call))
    return sites + _unlogged(list(unjoined.values()))


def _decided(call: Call, decision: Decision) -> Call:
    call = replace(call, rtk_version=decision.rtk_version)
    if call.outcome in ("not_installed", "passthrough"):
        call.outcome, call.inferred = _OUTCOMES.get(decision.decision, "passthrough"), False
        if call.outcome == "rewritten" and decision.ran:
            call.ran = decision.ran
    return call


def _unlogged(decisions: list[Decision]) -> list[Site]:
    sites = []
    next_like_it: dict[tuple[str, str, str], int] = {}
    for decision in reversed(decisions):
        kind = decision.session, decision.project, command_family(decision.asked)
        outcome = _OUTCOMES.get(decision.decision, "passthrough")
        call = Call(
            agent=AGENT,
            key=decision.key,
            call_id=decision.key,
            session=decision.session,
            thread="",
            time_us=decision.time_us,
            ended_us=min(decision.time_us + _UNLOGGED_CALL, next_like_it.get(kind, 2**62)),
            project=decision.project,
            directory=decision.project,
            asked=decision.asked,
            ran="" if outcome == "denied" else decision.ran or decision.asked,
            outcome=outcome,
            output=Output(0, 0, 0, 0),
            rtk_version=decision.rtk_version,
        )
        next_like_it[kind] = decision.time_us
        sites.append(site_of(call, logged=False))
    return sites[::-1]
