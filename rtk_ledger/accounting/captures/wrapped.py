"""Finds the commands that a shell line hands to `rtk-ledger run`, and takes the wrapper off them."""

import re
import shlex
from collections.abc import Mapping

from msgspec import Struct
from tree_sitter import Node

from rtk_ledger.text.shell import steps, syntax_tree, unquoted

_EXPANSION = re.compile(rb"[$`*?~{\[]")
_MENTION = re.compile(r"""rtk[-_]ledger[\s"'\\]+run\b""")
_OPERATOR = re.compile(r"[;&|\n]")


class Wrapped(Struct, frozen=True, gc=False):
    command: str
    agent: str  # as given with --agent
    start: int  # the bytes of the line that hold wrapper and command
    end: int
    expands: bool  # the shell may have changed the command before `run` saw it
    repeated: bool


def mentions_run(line: str) -> bool:
    """True also where the parser cannot see the wrapper, as in `sh -c 'rtk-ledger run ...'`."""
    return "ledger" in line and bool(_MENTION.search(line))


def wrapped_commands(line: str) -> list[Wrapped]:
    if not mentions_run(line):
        return []
    source = line.encode(errors="replace")
    repeated = any(step.repeated or "xargs" in step.words for step in steps(line))
    found: list[Wrapped] = []
    stack = [syntax_tree(source)]
    while stack:
        node = stack.pop()
        if node.type == "command" and (wrapped := _wrapped(node, source, repeated)):
            found.append(wrapped)
        else:
            stack.extend(reversed(node.children))
    return found


def unwrap(line: str, commands: Mapping[int, str]) -> str:
    """Put each given command in the place of the wrapped one that has its index."""
    source = line.encode(errors="replace")
    for at, wrapped in reversed(list(enumerate(wrapped_commands(line)))):
        if at in commands:
            before, after = source[: wrapped.start], source[wrapped.end :]
            grouped = (before + after).strip() and _OPERATOR.search(commands[at])
            source = before + (f"({commands[at]})" if grouped else commands[at]).encode() + after
    return source.decode(errors="replace")


def same_words(command: str) -> tuple[str, ...]:
    """Return a value that is equal for commands that differ only in quoting and spacing."""
    return tuple(re.sub(r"""["'\\]""", "", command).split())


def _wrapped(node: Node, source: bytes, repeated: bool) -> Wrapped | None:
    parts = [
        child
        for child in node.children
        if child.type != "variable_assignment" and not child.type.endswith("_redirect")
    ]
    words = [unquoted(part) for part in parts]
    for program, word in enumerate(words[:-1]):
        if word.rpartition("/")[2] not in ("rtk-ledger", "rtk_ledger") or words[program + 1] != "run":
            continue
        agent, rest = "", words[program + 2 :]
        if rest[:1] == ["--agent"] and len(rest) > 1:
            agent, rest = rest[1], rest[2:]
        elif rest and rest[0].startswith("--agent="):
            agent, rest = rest[0].partition("=")[2], rest[1:]
        if rest[:1] == ["-c"] and len(rest) > 1:
            command = rest[1]
            agent = agent or (rest[3] if rest[2:3] == ["--agent"] and len(rest) > 3 else "")
        else:
            command = shlex.join(rest[rest[:1] == ["--"] :])
        # `python -m` and `uv run` only start the wrapper, so they go with it.
        first = 0 if words[program - 1 : program] in (["-m"], ["run"], ["uvx"]) else program
        start, end = parts[first].start_byte, parts[-1].end_byte
        expands = "xargs" in words or bool(_EXPANSION.search(source, parts[program + 1].end_byte, end))
        return Wrapped(command, agent, start, end, expands, repeated)
    return None
