"""`rtk-ledger run`: runs one command through rtk, fails open, and records what happened.

The caller waits for every import here, which is why there is no typer, subprocess, pathlib or typing.
"""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from .event import Observation, Rewrite
from .process import SHELL, Process, caller_environment, end_as, in_background, take_default_signals
from .relay import Relay, hold_closed_streams, let_go, plan_relays
from .rewrite import ask_rtk
from .spool import HOME_SPOOL

# What each agent sets for its shell commands, and whether the value is its session.
_MARKERS = {
    "ZEROCLAW_SESSION_ID": ("zeroclaw", True),
    "HERMES_SESSION_ID": ("hermes", True),
    "CLAUDECODE": ("claude-code", False),
    "OPENCODE": ("opencode", False),
    "GEMINI_CLI": ("gemini", False),
}
_NOT_FOUND, _NOT_EXECUTABLE = 127, 126
# A caller that has asked us to stop may no longer be reading.
_LAST_OUTPUT_SECONDS = 1.0

# Called in a detached process with the call, its output and the spool that holds its first event.
Afterwards = Callable[[Observation, list[Relay], str], None]


class Request:
    """A program with its arguments, or one line for the shell."""

    def __init__(self, agent: str, words: list[str], line: str | None = None) -> None:
        self.agent = agent
        self.through_shell = line is not None
        self.words = words if line is None else [SHELL, "-c", "--", line]
        self.command = shlex.join(words) if line is None else line


def parse(arguments: list[str]) -> Request | None:
    """Read the usual forms. None leaves the rest, with help and every mistake, to the full parser."""
    agent = ""
    if arguments[:1] == ["--agent"] and len(arguments) > 1:
        agent, arguments = arguments[1], arguments[2:]
    if len(arguments) == 2 and arguments[0] == "-c":
        return Request(agent, [], arguments[1])
    if len(arguments) > 1 and arguments[0] == "--" and arguments[1]:
        return Request(agent, arguments[1:])
    return Request(agent, arguments) if arguments and arguments[0][:1] not in ("", "-") else None


def run(request: Request, afterwards: Afterwards) -> None:
    """Run the command once, and end this process as the command ended."""
    hold_closed_streams()
    take_default_signals()
    environment, call = caller_environment(), _observe(request)
    call.rewrite = ask_rtk(request.command, environment)
    relays = plan_relays()
    try:
        process = _start(request, call, environment, relays)
    except OSError as error:
        _complain(f"{request.words[0]}: {error.strerror}")
        call.failed = True
        call.end()
        _record(call, [])
        return end_as(_NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE)
    for relay in relays:
        relay.start()
    status = process.wait()
    call.end()
    stopped = process.signalled and status != 0
    if not stopped:
        process.release_signals()
    for relay in relays:
        relay.finish(_LAST_OUTPUT_SECONDS if stopped else -1)
    for relay in relays:
        if relay.error:
            _complain(f"cannot write the command's output: {relay.error.strerror}")
            status = max(status, 1)
        if relay.open:
            call.background = True
            in_background(partial(_follow, relay))
    call.failed = status != 0
    call.opaque = not any(1 in relay.streams and relay.delivered for relay in relays)
    if (spool := _record(call, relays)) and not call.opaque:
        in_background(partial(_detached, process, partial(afterwards, call, relays, spool)))
    return end_as(status)


def _observe(request: Request) -> Observation:
    marked = {
        agent: os.environ[name] if is_session else ""
        for name, (agent, is_session) in _MARKERS.items()
        if os.environ.get(name)
    }
    # An agent that another started inherits its marker, so two of them name neither.
    only, session = next(iter(marked.items())) if len(marked) == 1 else ("unattributed", "")
    call = Observation(request.agent or only, request.command, marked.get(request.agent, session))
    with suppress(OSError):
        call.project = call.directory = os.getcwd()
    return call


def _start(
    request: Request, call: Observation, environment: dict[bytes, bytes], relays: list[Relay]
) -> Process:
    if call.rewrite.outcome == "rewritten" and call.rewrite.ran:
        try:
            return Process(_words(call.rewrite.ran, request.through_shell), environment, relays)
        except OSError:
            # Nothing has started, so the original can still be the one run.
            micros, call.rewrite = call.rewrite.micros, Rewrite(request.command, "fail_open", "bad_reply")
            call.rewrite.micros = micros
    return Process(request.words, environment, relays)


def _words(rewritten: str, through_shell: bool) -> list[str]:
    """A caller that used no shell gets none, since a shell would keep signals from the command."""
    with suppress(ValueError):
        if not through_shell and shlex.join(words := shlex.split(rewritten)) == rewritten:
            return words
    return [SHELL, "-c", "--", rewritten]


def _record(call: Observation, relays: list[Relay]) -> str:
    """Spool the call before we return, as a sandbox may end the worker. No fault here reaches the caller."""
    size, lines = sum(each.size for each in relays), sum(each.lines for each in relays)
    with suppress(Exception):
        if os.path.isabs(home := os.path.expanduser("~")):
            call.record(spool := os.path.join(home, HOME_SPOOL), size, size, lines)
            return spool
    return ""


def _follow(relay: Relay) -> None:
    let_go(keep=(relay.source, relay.streams[0]))
    relay.follow()


def _detached(process: Process, work: Callable[[], None]) -> None:
    os.setsid()
    let_go()
    process.release_signals()
    os.nice(10)
    work()


def _complain(message: str) -> None:
    with suppress(OSError):
        os.write(2, os.fsencode(f"rtk-ledger run: {message}\n"))
