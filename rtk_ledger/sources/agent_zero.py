"""Agent Zero's chat.json, which is written whole after each step. Built from the source of v1.7.

Its log has the command as asked and the start of the one that ran; its history has what the model
received. Both drop old items, so a call that has left the history is not handed over a second time.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from rtk_ledger.records import MINUTE, SECOND, Call
from rtk_ledger.sources import hooks
from rtk_ledger.sources.agent_zero_chat import (
    ECHO,
    ECHO_CHARS,
    Chat,
    Command,
    Record,
    asked_command,
    echoed_command,
    terminal_commands,
    was_rewritten,
)
from rtk_ledger.sources.base import Batch, Home, Reading, Source
from rtk_ledger.sources.damage import Damage
from rtk_ledger.sources.rtk_config import excluded_commands
from rtk_ledger.text.output import describe_output
from rtk_ledger.text.redact import redact, storable
from rtk_ledger.text.times import plausible

AGENT = "agent-zero"

# The shell's prompt, or Agent Zero's remark when it stopped waiting for one.
_CLOSING = re.compile(r"(?m)^(?:\[SYSTEM: .*\]|(?:\(\w+\) )?[\w.-]+@[^:\n]+:[^$#\n]*[$#])\s*\Z")
_REMOVED = re.compile(r"\n(\d{1,10}) CHARACTERS REMOVED TO SAVE SPACE\n")
_LONGEST_WAIT = 3 * MINUTE


def _call(chat: str, command: Command, results: dict[str, dict[str, Any]], reading: Reading) -> Call:
    first, last = command.items[0], command.items[-1]
    received = shown = wrapper = closing = ""
    for item in command.items:
        # The log's copy stands in once the history is summarised. It is cut at 15,000 characters.
        logged = ECHO.sub("", item.content or "", 1) if item is first else item.content or ""
        result = results.get(item.id or "") or {"tool_name": "code_execution_tool", "tool_result": logged}
        text = result["tool_result"]
        closing = found[0] if (found := _CLOSING.search(text, max(0, len(text) - 500))) else ""
        received += json.dumps(result, ensure_ascii=False)
        wrapper += json.dumps(result | {"tool_result": closing}, ensure_ascii=False)
        shown += text.removesuffix(closing)
    printed = len(shown) + int(removed[1]) if (removed := _REMOVED.search(shown)) else None
    asked, rewritten = redact(asked_command(first)), was_rewritten(first)
    # Folded onto one line, several commands read as one, and a here-document's body would escape masking.
    whole = len(echoed_command(first)) <= ECHO_CHARS and not (
        rewritten and "\n" in asked_command(first).strip()
    )
    time_us, latest_us = plausible(first.timestamp * SECOND), plausible(last.timestamp * SECOND)
    call_id = storable(first.id or str(time_us))
    call = Call(
        agent=AGENT,
        key=call_id if first.id else f"{chat}/{call_id}",
        call_id=call_id,
        session=chat,
        thread=f"{chat}/{first.agentno}" if first.agentno else chat,
        time_us=time_us,
        ended_us=(
            plausible(command.next_step * SECOND)
            if last.timestamp < command.next_step
            else latest_us + _LONGEST_WAIT
        ),
        project="",
        directory="",
        asked=asked,
        ran=None if not whole else redact(echoed_command(first)) if rewritten else asked,
        outcome="rewritten" if rewritten else "not_installed",
        output=describe_output(
            received, asked, reading.tokenizer, shown=shown, wrapper=wrapper, printed_bytes=printed
        ),
        background="might be still running" in closing,
    )
    if command.rtk_missing and not asked.startswith("rtk "):
        call.outcome, call.cause = "fail_open", "missing"
    return call


def read(reading: Reading) -> Iterator[Batch]:
    # The standard parser, because it takes any Unicode encoding and lone surrogates.
    try:
        chat = msgspec.convert(json.loads(reading.path.read_bytes()), Chat)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not an Agent Zero chat: {error}") from error
    results: dict[str, dict[str, Any]] = {}
    calls: dict[str, tuple[Call, bool]] = {}
    with Damage(reading, "item") as damage:
        for agent in chat.agents:
            with damage.skipping("history"):
                results.update(msgspec.convert(json.loads(agent.history or "{}"), Record).tool_results())
        for command in terminal_commands(chat.log.logs):
            with damage.skipping(command.items[0].id):
                call = _call(storable(chat.id), command, results, reading)
                calls[call.key] = call, command.items[0].id in results
    handed_over = int(reading.cursor or 0)
    latest = max((call.time_us for call, _ in calls.values()), default=handed_over)
    plugin = plugin_path(reading.path.parent.parent.parent)
    since = hooks.installed_since(plugin, reading.path, latest + _LONGEST_WAIT) if plugin else None
    hooks.settle([call for call, _ in calls.values()], since, excluded_commands(reading.home))
    reading.cursor = str(latest)
    yield Batch([call for call, remembered in calls.values() if remembered or call.time_us > handed_over])


def plugin_path(usr: Path) -> Path | None:
    """Return rtk-a0's extension if it is installed and switched on."""
    found = usr.glob("plugins/*/extensions/python/tool_execute_before/_*_rtk_intercept.py")
    return next((path for path in found if not (path.parents[3] / ".toggle-0").exists()), None)


def places(home: Home) -> Iterable[Path]:
    """`--home` may name the container's root, its /a0 or its usr volume."""
    folders = [home.path / name for name in ("agent-zero/usr", "a0/usr", "usr")]
    if (home.path / "plugins").is_dir() or home.path.name == "usr":
        folders.append(home.path)
    if home.env:
        folders.append(Path("/a0/usr"))
    return [folder / "chats" for folder in folders]


def find(chats: Path) -> Iterable[Path]:
    return chats.glob("*/chat.json")


SOURCE = Source(AGENT, "Agent Zero", 1, places, find, read)
