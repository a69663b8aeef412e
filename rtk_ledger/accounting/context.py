"""Which model read each result and how often, and what the models were sent in all."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from rtk_ledger.records import MINUTE, Call, Turn, Usage

_QUARTER_HOUR = 15 * MINUTE


class Threads:
    def __init__(self, turns: Iterable[Turn]) -> None:
        self._responses: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._models: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._compactions: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for turn in sorted(turns, key=lambda turn: (turn.time_us, turn.key)):
            thread = turn.agent, turn.thread
            if turn.kind == "response":
                self._responses[thread].append(turn.time_us)
                self._models[thread].append(turn.model)
            elif turn.kind == "compaction":
                self._compactions[thread].append(turn.time_us)

    def readers(self, call: Call) -> tuple[str, int]:
        """Return the model that first read the result, and the responses that had it until a compaction."""
        thread = call.agent, call.thread
        if not (times := self._responses.get(thread)):
            return "", 0
        compactions = self._compactions.get(thread, [])
        first = max(bisect_left(times, call.ended_us), bisect_right(times, call.time_us))
        following = bisect_right(compactions, call.ended_us)
        last = bisect_right(times, compactions[following]) if following < len(compactions) else len(times)
        return self._models[thread][min(first, len(times) - 1)], max(last - first, 0)


def usage_of(turns: Iterable[Turn], host: str) -> list[Usage]:
    found: dict[tuple[int, str, str, str, str], Usage] = {}
    for turn in turns:
        if turn.kind != "compaction":
            key = turn.time_us - turn.time_us % _QUARTER_HOUR, host, turn.agent, turn.project, turn.model
            usage = found.get(key) or found.setdefault(key, Usage(*key, 0, 0, 0, 0, 0))
            usage.responses += turn.kind == "response"
            usage.input_tokens += turn.input_tokens
            usage.cache_write_tokens += turn.cache_write_tokens
            usage.cache_read_tokens += turn.cache_read_tokens
            usage.output_tokens += turn.output_tokens
    return list(found.values())
