"""Groups the records that tell of one call, and finds those that lie under another host than the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from rtk_ledger.accounting.captures.timeline import Joined
from rtk_ledger.accounting.decisions import AGENT
from rtk_ledger.accounting.derive import HeldEvidence, matched
from rtk_ledger.accounting.match import row_id
from rtk_ledger.records import LONGEST_CALL, Call, Decision, RtkRow

Record = Call | Decision | RtkRow


class _Id(NamedTuple):
    kind: str
    key: tuple[object, ...]
    time_us: int


class Stray(NamedTuple):
    record: Record
    sure: bool  # False when a twin call fits as well: either gives the right figures, but its session may not


class Accounts:
    """The groups of the calls that began in a stretch of time."""

    def __init__(self, since_us: int, until_us: int, evidence: HeldEvidence) -> None:
        self._since_us, self._until_us, self._evidence = since_us, until_us, evidence

    @cached_property
    def records(self) -> dict[_Id, Record]:
        rows = chain.from_iterable(self._evidence.rows(self._since_us, self._until_us + LONGEST_CALL))
        held: list[Record] = [*self._evidence.calls, *self._evidence.decisions, *rows]
        return {_id(each): each for each in held}

    @cached_property
    def groups(self) -> list[tuple[set[_Id], set[_Id]]]:
        """Each call's records, and the rows that fit both it and another call."""
        return list(_groups(self._since_us, self._until_us, self._evidence))

    def tied_calls(self) -> set[_Id]:
        return {each for certain, tied in self.groups if tied for each in certain}

    def fellows(self, with_ties: bool) -> dict[_Id, set[_Id]]:
        """Return, for each record, all that tell of its call."""
        found = {each: {each} for each in self.records}
        for certain, tied in self.groups:
            for each in (group := certain | tied if with_ties else certain):
                found[each] |= group
        return found


def strays(source: Accounts, target: Accounts, both: Accounts, moved_times: Collection[int]) -> list[Stray]:
    """Return the source's records that complete a call of which the target got a part at one of these times."""
    in_source, in_target = source.fellows(with_ties=False), target.fellows(with_ties=True)
    found: set[_Id] = set()
    for certain, tied in both.groups:
        arrived = [each for each in certain | tied if each in in_target]
        if any(each.time_us in moved_times for each in arrived):
            kinds = {fellow.kind for each in arrived for fellow in in_target[each]}
            for each in (certain | tied) & in_source.keys():
                # With two of one kind, they are two machines' calls of the same moment and words.
                if kinds.isdisjoint(fellow.kind for fellow in in_source[each]):
                    found |= in_source[each]
    twins = source.tied_calls()
    return [Stray(source.records[each], each not in twins) for each in found]


def _groups(since_us: int, until_us: int, evidence: HeldEvidence) -> Iterator[tuple[set[_Id], set[_Id]]]:
    joined: Joined = []
    sites, _ = matched(evidence, joined)
    captures: defaultdict[_Id, list[Call]] = defaultdict(list)
    for call, capture in joined:
        captures[_id(call)].append(capture)
    decisions = {(AGENT, decision.key): decision for decision in evidence.decisions}

    def with_captures(call: Call) -> list[Record]:
        # A capture of `run` can itself hold another.
        return [call, *chain.from_iterable(map(with_captures, captures[_id(call)]))]

    for site in sites:
        if since_us <= site.call.time_us < until_us:
            records = with_captures(site.call) if site.logged else []
            records += [run.row for run in site.runs]
            if decision := decisions.get((site.call.agent, site.call.call_id)):
                records.append(decision)
            yield set(map(_id, records)), set(map(_id, site.tied))


def _id(record: Record) -> _Id:
    if isinstance(record, RtkRow):
        return _Id("row", row_id(record), record.time_ns // 1000)
    if isinstance(record, Decision):
        return _Id("decision", (record.key,), record.time_us)
    return _Id("capture" if record.captured else "call", (record.agent, record.key), record.time_us)
