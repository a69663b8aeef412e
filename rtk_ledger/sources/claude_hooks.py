"""What Claude Code's settings and hook lines say about rtk."""

import json
import re
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from rtk_ledger.records import Cause
from rtk_ledger.sources.base import MAX_COUNT
from rtk_ledger.sources.claude_lines import Hook
from rtk_ledger.sources.hooks import NAMES_RTK, failure_cause, find_hook

_BLOCKED = re.compile(r"PreToolUse:Bash hook error: \[([^\]]{1,500})\]: (.{0,500})")


class ClaudeSettings(Struct, frozen=True):
    has_hook: bool = False
    limit_bytes: int = 0


class Verdict(Struct, frozen=True):
    """What rtk's hook did for one call."""

    rewritten: str | None = None
    cause: Cause = ""
    micros: int = 0


def read_settings(folder: Path) -> ClaudeSettings:
    path = folder / "settings.json"
    try:
        status = path.stat()
    except OSError:
        return ClaudeSettings()
    return _settings(path, (status.st_ctime_ns, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _settings(path: Path, _state: tuple[int, ...]) -> ClaudeSettings:
    """Thousands of transcripts share one file, which can change while `serve` runs."""
    try:
        limit = int(json.loads(path.read_bytes())["bashOutputMaxChars"])
    except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        limit = 0
    return ClaudeSettings(find_hook(path, "PreToolUse") is not None, limit if 0 < limit <= MAX_COUNT else 0)


def verdict(hook: Hook) -> Verdict | None:
    """Return None for another program's hook."""
    if hook.hook_event != "PreToolUse":
        return None
    micros = round(min(max(hook.duration_ms, 0), 86_400_000) * 1000)
    try:
        reply = json.loads(hook.stdout) if hook.stdout.strip() else {}
        rewritten = reply.get("hookSpecificOutput", {}).get("updatedInput", {}).get("command")
    except (ValueError, AttributeError):
        reply = rewritten = None
    if hook.type == "hook_success" and isinstance(rewritten, str) and NAMES_RTK.search(rewritten):
        return Verdict(rewritten, micros=micros)
    if not NAMES_RTK.search(hook.command):
        return None
    if hook.type == "hook_cancelled":
        return Verdict(cause="timeout" if hook.timed_out else "unknown", micros=micros)
    if hook.type != "hook_success":
        return Verdict(cause=_failure(hook.exit_code, hook.stderr), micros=micros)
    if re.search(r"rtk is not installed|not found", hook.stderr):
        # The shell hook of 0.28 to 0.36 warns and exits 0 when rtk or jq is gone.
        return Verdict(cause="missing", micros=micros)
    return Verdict(cause="bad_reply" if reply is None or rewritten == "" else "", micros=micros)


def blocking_cause(result: str) -> Cause:
    """Return why rtk's hook stopped a command, or "" if it did not."""
    blocked = _BLOCKED.match(result)
    return _failure(2, blocked[2]) if blocked and NAMES_RTK.search(blocked[1]) else ""


def _failure(exit_code: int | None, stderr: str) -> Cause:
    return "missing" if exit_code in (126, 127) else failure_cause(stderr)
