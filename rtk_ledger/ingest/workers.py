"""Runs a generator over many tasks in forked processes, and hands back what it yields in order."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import cycle
from queue import Queue
from typing import TYPE_CHECKING, Generic, NoReturn, Self, TypeVar

from rtk_ledger.errors import LedgerError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection as Pipe

Task = TypeVar("Task")
Item = TypeVar("Item")

# Beyond this many the one writer cannot keep up.
_MAX_WORKERS = 6
# How far a worker may run ahead of the writer, which bounds its memory.
_WAITING_ITEMS = 16
_END = b""


def spare_cores() -> int:
    """Workers are forked to share what is loaded, which only Linux does safely."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    return min(cores, _MAX_WORKERS) if cores > 1 else 0


class Workers(Generic[Task, Item]):
    """With a count of 0, the work is done in this process."""

    def __init__(self, work: Callable[[Task], Iterable[Item]], count: int) -> None:
        self._work = work
        self._count = count
        self._pipes: dict[int, Pipe] = {}

    def __enter__(self) -> Self:
        for _ in range(self._count):
            self._fork()
        return self

    def __exit__(self, *_: object) -> None:
        for pid, pipe in self._pipes.items():
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            pipe.close()

    def map(self, tasks: Iterable[Task], ahead: int) -> Iterator[tuple[Task, Iterator[Item]]]:
        """Take each task's items to their end. Each worker is given up to `ahead` tasks in advance."""
        if not self._pipes:
            yield from ((task, iter(self._work(task))) for task in tasks)
            return
        given: deque[tuple[Task, Iterator[Item]]] = deque()
        for task, pipe in zip(tasks, cycle(self._pipes.values())):
            # Receiving reports a worker that is gone.
            with suppress(ConnectionError):
                pipe.send(task)
            given.append((task, self._receive(pipe)))
            if len(given) >= ahead * self._count:
                yield given.popleft()
        yield from given

    def _receive(self, pipe: "Pipe") -> Iterator[Item]:
        while True:
            try:
                message = pipe.recv_bytes()
            except (EOFError, OSError) as error:
                raise LedgerError("A worker process was killed. Import again to go on from here.") from error
            if message == _END:
                return
            if isinstance(item := pickle.loads(message), Exception):
                # The task's end follows, and must not be taken for the next task's.
                pipe.recv_bytes()
                raise item
            yield item

    def _fork(self) -> None:
        from multiprocessing import Pipe

        ours, theirs = Pipe()
        if pid := os.fork():
            theirs.close()
            self._pipes[pid] = ours
            return
        try:
            # With the parent as the only other end, the pipe closes when that dies, however it dies.
            for pipe in (ours, *self._pipes.values()):
                pipe.close()
            self._serve(theirs)
        finally:
            os._exit(1)

    def _serve(self, pipe: "Pipe") -> NoReturn:
        # The collector would otherwise touch, and so copy, every page that is shared with the parent.
        gc.freeze()
        # The one writer sets the pace, so it should have a core to itself.
        os.nice(10)
        waiting: Queue[bytes] = Queue(_WAITING_ITEMS)
        threading.Thread(target=_send, args=(waiting, pipe), daemon=True).start()
        while True:
            task = pipe.recv()
            try:
                for item in self._work(task):
                    waiting.put(pickle.dumps(item))
            except (LedgerError, OSError) as error:
                waiting.put(pickle.dumps(error))
            except Exception:
                waiting.put(pickle.dumps(RuntimeError(f"A worker failed.\n{traceback.format_exc()}")))
            waiting.put(_END)


def _send(waiting: Queue[bytes], pipe: "Pipe") -> None:
    try:
        while True:
            pipe.send_bytes(waiting.get())
    finally:
        os._exit(1)
