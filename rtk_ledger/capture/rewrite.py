"""Asks `rtk rewrite` about one command. Whatever goes wrong, the answer is a command that can run."""

import os
import select
import signal
import time
from contextlib import suppress

from .event import REWRITE_SECONDS, Rewrite

_MAX_REPLY_BYTES = 1 << 20
_REPLIED, _NO_EQUIVALENT, _DENIED = (0, 3), 1, 2


def ask_rtk(command: str, environment: dict[bytes, bytes]) -> Rewrite:
    started = time.monotonic()
    try:
        rewrite = _verdict(command, environment, started + REWRITE_SECONDS)
    except FileNotFoundError:
        rewrite = Rewrite(command, "fail_open", "missing")
    except TimeoutError:
        rewrite = Rewrite(command, "fail_open", "timeout")
    except OSError:
        rewrite = Rewrite(command, "fail_open", "crash")
    rewrite.micros = round((time.monotonic() - started) * 1e6)
    return rewrite


def _verdict(command: str, environment: dict[bytes, bytes], deadline: float) -> Rewrite:
    # rtk would take these for a mistake in its own arguments, and answer with its help or with status 2.
    if command.lstrip()[:1] in ("", "-") or command.encode(errors="replace") != os.fsencode(command):
        return Rewrite(command, "passthrough")
    status, reply = _exchange(command, environment, deadline)
    if status == _NO_EQUIVALENT:
        return Rewrite(command, "passthrough")
    if status == _DENIED:
        return Rewrite(command, "denied")
    if status not in _REPLIED:
        return Rewrite(command, "fail_open", "crash")
    rewritten = reply.decode(errors="replace").strip()
    if rewritten == command.strip():
        return Rewrite(command, "passthrough")
    garbled = "\0" in rewritten or rewritten.count("\ufffd") > command.count("\ufffd")
    if garbled or "rtk " not in rewritten or len(reply) > _MAX_REPLY_BYTES:
        return Rewrite(command, "fail_open", "bad_reply")
    return Rewrite(rewritten, "rewritten")


def _exchange(command: str, environment: dict[bytes, bytes], deadline: float) -> tuple[int, bytes]:
    source, sink = os.pipe()
    try:
        # The command's input is not rtk's to read. A group of its own lets a hung rtk be ended whole.
        pid = os.posix_spawnp(
            "rtk",
            ["rtk", "rewrite", command],
            environment,
            file_actions=[
                (os.POSIX_SPAWN_DUP2, sink, 1),
                (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ],
            setpgroup=0,
        )
    except OSError:
        os.close(source)
        raise
    finally:
        os.close(sink)
    try:
        reply = _read_reply(source, deadline)
        return _exit_status(pid, deadline), reply
    except TimeoutError:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        raise
    finally:
        os.close(source)


def _read_reply(source: int, deadline: float) -> bytes:
    reply = b""
    while (left := deadline - time.monotonic()) > 0 and select.select([source], [], [], left)[0]:
        if not (chunk := os.read(source, 1 << 16)):
            return reply
        if len(reply) <= _MAX_REPLY_BYTES:
            reply += chunk
    raise TimeoutError


def _exit_status(pid: int, deadline: float) -> int:
    while time.monotonic() < deadline:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.0002)
    raise TimeoutError
