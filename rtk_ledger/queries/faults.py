"""rtk's faults by agent and cause, each beside the calls that it is a share of."""

from msgspec import Struct

from rtk_ledger.queries.filter import ANY, Filter
from rtk_ledger.queries.totals import ratio, totals_by
from rtk_ledger.store.ledger import Ledger


class Fault(Struct):
    agent: str
    outcome: str
    cause: str
    calls: int
    inferred: int
    observed: int  # all of the agent's calls whose faults we could have seen
    rate: float | None  # null where none of these calls is among those
    tokens: int  # what the model received from them


def faults(ledger: Ledger, where: Filter) -> list[Fault]:
    measures = ("calls", "observed", "inferred", "after_tokens")
    with ledger.read():
        seen = totals_by(ledger, where.whole_calls(), ["agent"], ["observed"])
        found = totals_by(
            ledger, where.but(cause=where.cause or ANY), ["agent", "outcome", "cause"], measures
        )
    rows = []
    for (agent, outcome, cause), sums in found.items():
        observed = seen[agent,].observed
        rate = ratio(sums.observed, observed) if sums.observed else None
        rows.append(
            Fault(agent, outcome, cause, sums.calls, sums.inferred, observed, rate, sums.after_tokens)
        )
    return sorted(rows, key=lambda row: -row.calls)
