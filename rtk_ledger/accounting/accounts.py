"""Groups the records that tell of one call: its log, its captures, rtk's decision and rtk's rows."""

from collections import defaultdict
from collections.abc import Iterator

from rtk_ledger.accounting.captures.timeline import Joined
from rtk_ledger.accounting.decisions import AGENT
from rtk_ledger.accounting.derive import HeldEvidence, matched
from rtk_ledger.records import Call, Decision, RtkRow

Account = Call | Decision | RtkRow


def accounts(since_us: int, until_us: int, evidence: HeldEvidence) -> Iterator[list[Account]]:
    """Yield a group for each call that began in the stretch. A row that is tied is in each of its calls'."""
    joined: Joined = []
    sites, _ = matched(evidence, joined)
    captures: defaultdict[tuple[str, str, bool], list[Call]] = defaultdict(list)
    for call, capture in joined:
        captures[call.agent, call.key, call.captured].append(capture)
    decisions = {(AGENT, decision.key): decision for decision in evidence.decisions}
    for site in sites:
        if since_us <= site.call.time_us < until_us:
            calls = [site.call] * site.logged
            for call in calls:
                calls += captures[call.agent, call.key, call.captured]
            decision = decisions.get((site.call.agent, site.call.call_id))
            yield [*calls, *([decision] if decision else []), *(run.row for run in site.runs), *site.tied]
