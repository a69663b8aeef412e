"""The parts of an Agent Zero chat that we read, and the terminal commands among its log items."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

# An item opens with the command that ran, on one line and cut short.
ECHO = re.compile(r"(?:bash|PS)>(.*)\n\n")
ECHO_CHARS = 100
_STEPS = ("agent", "code_exe", "tool", "response", "user")


class Item(Struct, gc=False):
    type: str = ""
    id: str | None = None
    heading: str | None = None
    content: str | None = None
    kvps: dict[str, Any] | None = None
    timestamp: float = 0
    agentno: int | None = 0


class _Log(Struct):
    logs: list[Item] = []


class _Agent(Struct):
    history: str = ""


class Record(Struct):
    """The history, or a bulk, topic or message within it."""

    id: str | None = None
    content: Any = None
    bulks: "list[Record]" = []
    topics: "list[Record]" = []
    records: "list[Record]" = []
    messages: "list[Record]" = []
    current: "Record | None" = None

    def tool_results(self) -> Iterator[tuple[str, dict[str, Any]]]:
        if self.id and isinstance(self.content, dict) and isinstance(self.content.get("tool_result"), str):
            yield self.id, self.content
        for inner in filter(None, (*self.bulks, *self.topics, *self.records, *self.messages, self.current)):
            yield from inner.tool_results()


class Chat(Struct):
    id: str
    agents: list[_Agent] = []
    log: _Log = field(default_factory=_Log)


class Command(Struct):
    """A terminal command, followed by the polls that fetched the rest of its output."""

    items: list[Item]
    rtk_missing: bool = False
    next_step: float = 0


def terminal_commands(items: list[Item]) -> list[Command]:
    commands: list[Command] = []
    shells: dict[str, Command] = {}
    open_command, missing = None, False
    for item in items:
        if open_command and item.type in _STEPS:
            open_command.next_step, open_command = item.timestamp, None
        given = item.kvps or {}
        shell = f"{item.agentno}/{given.get('session', 0)}"
        runtime = str(given.get("runtime")).lower().strip() if item.type == "code_exe" else ""
        if runtime == "terminal" and isinstance(given.get("code"), str) and ECHO.match(item.content or ""):
            missing = missing and not was_rewritten(item)
            commands.append(open_command := Command([item], missing))
            shells[shell] = open_command
        elif runtime == "output" and shell in shells:
            open_command = shells[shell]
            open_command.items.append(item)
        elif runtime:
            shells.pop(shell, None)
        elif item.type == "warning" and (item.heading or "").startswith("rtk unavailable"):
            # rtk-a0 warns once, just after the item of the first command that it could not rewrite.
            missing = True
            if open_command:
                open_command.rtk_missing = True
    return commands


def echoed_command(item: Item) -> str:
    return echo[1] if (echo := ECHO.match(item.content or "")) else ""


def asked_command(item: Item) -> str:
    return str((item.kvps or {}).get("code"))


def was_rewritten(item: Item) -> bool:
    echoed, asked = echoed_command(item)[:ECHO_CHARS], " ".join(asked_command(item).split())[:ECHO_CHARS]
    return echoed.count("rtk ") > asked.count("rtk ")
