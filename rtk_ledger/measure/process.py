"""Runs programs without a shell, joined by pipes, within limits on time and output."""

import os
import selectors
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from msgspec import Struct

from rtk_ledger.measure.skipped import Skipped


class Limits(Struct, frozen=True):
    seconds: float = 10
    output_bytes: int = 8 * 2**20


class Stage(Struct, frozen=True):
    arguments: Sequence[str]
    environment: Mapping[str, str]


class Finished(Struct, frozen=True):
    output: bytes
    statuses: list[int]

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")


def run(stages: Sequence[Stage], directory: str, limits: Limits, *, stderr: bool = True) -> Finished:
    """Return the last stage's standard output, mixed with every stage's standard error unless declined."""
    if os.name != "posix":
        raise Skipped("measuring needs Linux, macOS or WSL")
    deadline = time.monotonic() + limits.seconds
    with ExitStack() as cleanup:
        reader, writer = os.pipe()
        cleanup.callback(os.close, reader)
        started: list[subprocess.Popen[bytes]] = []
        try:
            for at, stage in enumerate(stages):
                feed = started[-1].stdout if started else None
                process = subprocess.Popen(
                    stage.arguments,
                    executable=_locate(stage),
                    cwd=directory,
                    env=stage.environment,
                    stdin=feed or subprocess.DEVNULL,
                    stdout=writer if at == len(stages) - 1 else subprocess.PIPE,
                    stderr=writer if stderr else subprocess.DEVNULL,
                    start_new_session=True,
                )
                cleanup.callback(_stop, process)
                started.append(process)
                if feed:
                    # While we hold this end, the earlier stage never learns that its reader has left.
                    feed.close()
        except OSError as error:
            raise Skipped(f"it could not be started ({error.strerror})") from error
        finally:
            os.close(writer)
        try:
            output = _collect(reader, deadline, limits)
            return Finished(output, [each.wait(max(0, deadline - time.monotonic())) for each in started])
        except (TimeoutError, subprocess.TimeoutExpired):
            raise Skipped(f"it ran for more than {limits.seconds:g} s") from None


def _locate(stage: Stage) -> str:
    found = shutil.which(stage.arguments[0], path=stage.environment["PATH"])
    if found is None:
        raise Skipped(f"{stage.arguments[0]} is not on PATH")
    return found


def _collect(reader: int, deadline: float, limits: Limits) -> bytes:
    output = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(reader, selectors.EVENT_READ)
        while (left := deadline - time.monotonic()) > 0 and selector.select(left):
            if not (chunk := os.read(reader, 2**16)):
                return bytes(output)
            output += chunk
            if len(output) > limits.output_bytes:
                raise Skipped(f"it printed more than {limits.output_bytes:,} bytes")
    raise TimeoutError


def _stop(process: "subprocess.Popen[bytes]") -> None:
    # Once a process has been waited for, its number may belong to another.
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if process.stdout:
        process.stdout.close()
