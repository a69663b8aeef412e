"""What the hooks and plugins of several agents have in common: finding rtk's, and judging its silence."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from rtk_ledger.records import MINUTE, SECOND, Call, Cause, Outcome
from rtk_ledger.text.family import uses_rtk
from rtk_ledger.text.rewritable import surely_rewritten

NAMES_RTK = re.compile(r"(?<![A-Za-z])rtk(?![A-Za-z]|[-_]ledger)")


class RtkHook(Struct):
    """rtk's handler in a `hooks` table, which Claude Code, Codex and Gemini CLI lay out alike."""

    command: str
    group: int
    position: int
    matcher: object
    handler: dict[str, Any]


def find_hook(path: Path, event: str) -> RtkHook | None:
    try:
        return next(_rtk_hooks(json.loads(path.read_bytes())["hooks"][event]), None)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        # The agent cannot run a hook from such a file either.
        return None


def _rtk_hooks(groups: list[Any]) -> Iterator[RtkHook]:
    for number, group in enumerate(groups):
        for position, handler in enumerate(group.get("hooks", ())):
            if NAMES_RTK.search(command := handler.get("command", "")):
                yield RtkHook(command, number, position, group.get("matcher"), handler)


def failure_cause(message: str) -> Cause:
    return "missing" if re.search(r"not found|No such file", message) else "crash"


def ran_outcome(asked: str, ran: str) -> Outcome:
    """A command that ran unchanged is `not_installed` until `settle` finds that rtk was there."""
    return "rewritten" if ran != asked and uses_rtk(ran) else "not_installed"


def installed_since(hook: Path, log: Path, last_record_us: int) -> int | None:
    """Date a hook by its file, so that calls from before it are not blamed on it."""
    try:
        installed, written = hook.stat().st_mtime_ns // 1000, log.stat().st_mtime_ns // 1000
    except OSError:
        return None
    # Copying a home stamps all its files alike, long after their last record. Such dates say nothing.
    copied = abs(installed - written) < 10 * MINUTE and written - last_record_us > 10 * SECOND
    return 0 if copied else installed


def settle(
    calls: Sequence[Call],
    configured_since: int | None,
    excluded: Sequence[str],
    cause: Callable[[Call], Cause] = lambda _: "unknown",
) -> None:
    """Judge one session's unchanged calls, for agents whose logs hold no trace of a hook's fault."""
    unchanged = [call for call in calls if call.outcome == "not_installed"]
    seen = min((call.time_us for call in calls if call.outcome in ("rewritten", "blocked")), default=None)
    if seen is None and configured_since is None:
        return
    missed = {call.key for call in unchanged if surely_rewritten(call.asked, excluded)}
    starts = [] if configured_since is None else [configured_since]
    if seen is not None:
        earlier = (call.time_us + 1 for call in unchanged if call.key in missed and call.time_us < seen)
        starts.append(max(earlier, default=0))
    for call in unchanged:
        if call.time_us < min(starts):
            continue
        if call.key in missed:
            call.outcome, call.cause, call.inferred = "fail_open", cause(call), True
        else:
            call.outcome = "passthrough"
