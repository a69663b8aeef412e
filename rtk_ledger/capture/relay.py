"""Passes a command's output on unchanged, and keeps a copy to be counted."""

import _thread
import errno
import os
import select
import stat
from contextlib import suppress

KEPT_BYTES = 16 << 20
# No pipe holds more, so one read empties it.
_PIPE_BYTES = 1 << 20


class Relay:
    """One pipe from the command to one of our own streams, served by a thread."""

    def __init__(self, streams: tuple[int, ...]) -> None:
        self.streams = streams
        self.chunks: list[bytes] = []
        self.size = self.lines = 0
        self.error: OSError | None = None
        self.open = self.delivered = True
        self.source, self.sink = os.pipe()
        self._ended, self._tell_ended = os.pipe()
        self._busy = _thread.allocate_lock()

    def start(self) -> None:
        os.close(self.sink)
        self._busy.acquire()
        _thread.start_new_thread(self._serve, ())

    def finish(self, seconds: float = -1) -> None:
        """Wait until the command's output is passed on. `open` then means that a job of its lives on."""
        os.close(self._tell_ended)
        if not self._busy.acquire(timeout=seconds):
            self.open = False

    def follow(self) -> None:
        while self.open:
            self._pass_on()

    def _serve(self) -> None:
        try:
            while self.open and self._ended not in select.select([self.source, self._ended], [], [])[0]:
                self._pass_on()
            # One read for what is left and one for the end of the file; a background job may never stop.
            for _ in range(2):
                if self.open and select.select([self.source], [], [], 0)[0]:
                    self._pass_on()
        finally:
            self._busy.release()

    def _pass_on(self) -> None:
        chunk = os.read(self.source, _PIPE_BYTES)
        if self.size < KEPT_BYTES:
            self.chunks.append(chunk)
        self.size += len(chunk)
        self.lines += chunk.count(b"\n")
        try:
            _write_all(self.streams[0], chunk)
        except OSError as error:
            self.error = None if error.errno == errno.EPIPE else error
            self.delivered, chunk = False, b""
        if not chunk:
            # If it is our reader that left, this is how the command learns of it.
            self.open = False
            os.close(self.source)


def plan_relays() -> list[Relay]:
    """Return the relays for standard output and error.

    A terminal or other device is handed to the command itself, which would behave differently on a pipe.
    """
    files: dict[tuple[int, int], list[int]] = {}
    for stream in (1, 2):
        status = os.fstat(stream)
        if not stat.S_ISCHR(status.st_mode):
            # Streams that lead to one file share a pipe, which keeps their order.
            files.setdefault((status.st_dev, status.st_ino), []).append(stream)
    return [Relay(tuple(streams)) for streams in files.values()]


def hold_closed_streams() -> None:
    """Keep our own pipes off the numbers of closed standard streams. The command still finds them closed."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        continue
    os.close(spare)


def let_go(keep: tuple[int, ...] = ()) -> None:
    """In a forked process, release every other file, since callers wait for their pipes to close."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in {0, 1, 2}.difference(keep):
        os.dup2(nowhere, stream)
    try:
        held = [int(name) for name in os.listdir("/dev/fd")]
    except OSError:
        held = list(range(1024))
    for descriptor in held:
        if descriptor > 2 and descriptor not in keep:
            with suppress(OSError):
                os.close(descriptor)


def _write_all(stream: int, chunk: bytes) -> None:
    rest = memoryview(chunk)
    while rest:
        try:
            rest = rest[os.write(stream, rest) :]
        except BlockingIOError:
            select.select([], [stream], [])
