"""Whether rtk pays for an agent, by fixed rules."""

from collections.abc import Mapping
from typing import Literal

from rtk_ledger.queries.breakdown import added
from rtk_ledger.queries.filter import Filter
from rtk_ledger.queries.totals import SAVINGS, Totals, totals_by
from rtk_ledger.records import THROUGH_RTK
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.numbers import counted, percent, whole

Verdict = Literal["pays", "tune it", "costs", "not enough evidence"]

ENOUGH_COMMANDS = 10
TOLERATED_LOSS = 0.1
TOLERATED_FAIL_OPENS = 0.05
RULES = (
    f"Not enough evidence: fewer than {ENOUGH_COMMANDS} commands through rtk, or under half of them, have a "
    "measured, derived or estimated baseline. Costs: the net saving is zero or less. Tune it: regressions took "
    f"back over {TOLERATED_LOSS:.0%} of the gains, over {TOLERATED_FAIL_OPENS:.0%} of calls failed open, or a "
    "fault blocked a call. Pays: none of these."
)
_SOUND = ("measured", "derived", "estimated")
_MEASURES = (*SAVINGS, "lost_tokens", "observed", "fail_opens", "blocked")


def verdicts(ledger: Ledger, where: Filter) -> dict[str, tuple[Verdict, str]]:
    """Return each agent's verdict, and its reason as the rest of a sentence."""
    by_agent: dict[str, dict[tuple[str, str], Totals]] = {}
    for key, sums in totals_by(ledger, where, ["agent", "outcome", "evidence"], _MEASURES).items():
        by_agent.setdefault(key[0], {})[key[1], key[2]] = sums
    return {agent: judge(parts) for agent, parts in by_agent.items()}


def judge(parts: Mapping[tuple[str, str], Totals]) -> tuple[Verdict, str]:
    """The keys are an outcome and a kind of evidence."""
    sums = added(list(parts.values()))
    through = [(evidence, each) for (outcome, evidence), each in parts.items() if outcome in THROUGH_RTK]
    sound = sum(each.rtk_rows for evidence, each in through if evidence in _SOUND)
    # A day of saved `rtk gain` output is one entry for many calls.
    ran = sound + sum(max(each.entries, each.calls) for evidence, each in through if evidence not in _SOUND)
    if sound < ENOUGH_COMMANDS or sound * 2 < ran:
        seen = f"{counted(ran, 'command')} went through rtk, {sound:,} with a sound baseline"
        reasons = [seen if ran else "none of its commands went through rtk", *_faults(sums)]
        return "not enough evidence", f"{', and '.join(reasons)}."
    if sums.saved_tokens < 0:
        return "costs", f"with rtk the model read {whole(-sums.saved_tokens)} tokens more than without."
    if not sums.saved_tokens:
        return "costs", f"{counted(ran, 'command')} went through rtk, and nothing was saved."
    saved = f"rtk saved {counted(sums.saved_tokens, 'token')} ({percent(sums.saved_share)} of the output compared)"
    troubles = _faults(sums)
    if (taken := sums.lost_tokens / (sums.saved_tokens + sums.lost_tokens)) > TOLERATED_LOSS:
        troubles.insert(0, f"regressions took back {taken:.1%} of the gains")
    return ("tune it", f"{saved}, but {' and '.join(troubles)}.") if troubles else ("pays", f"{saved}.")


def _faults(sums: Totals) -> list[str]:
    found = []
    if (sums.fail_open_rate or 0) > TOLERATED_FAIL_OPENS:
        found.append(f"{percent(sums.fail_open_rate)} of calls failed open")
    if sums.blocked:
        found.append(f"faults blocked {counted(sums.blocked, 'call')}")
    return found
