"""Reads files into batches that are ready to store, in worker processes when there is much to read."""

import gc
import multiprocessing
import os
import sqlite3
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from itertools import chain

from rtk_ledger.errors import LedgerError
from rtk_ledger.ingest.discovery import Found
from rtk_ledger.records import RtkRow
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.store.fact_forms import Packed, pack
from rtk_ledger.text.tokens import Tokenizer

# Below this, starting workers costs more than it saves.
_PARALLEL_BYTES = 16 * 1024 * 1024
_TASK_BYTES = 4 * 1024 * 1024
# Beyond this many the one writer cannot keep up.
_MAX_WORKERS = 6


@dataclass
class Piece:
    """What was read from a file since the piece before."""

    file: int  # its place among the files given
    cursor: str = ""
    done: float = 1.0
    facts: list[Packed] = field(default_factory=list)
    rows: list[RtkRow] = field(default_factory=list)
    last: bool = False
    failed: bool = False
    estimated: bool = False
    problems: list[str] = field(default_factory=list)


@dataclass
class Reader:
    files: Sequence[tuple[Found, str]]  # each with the cursor to resume from
    home: Home
    host: str
    tokenizer: Tokenizer

    def pieces(self) -> Iterator[Piece]:
        whole = [at for at, (found, _) in enumerate(self.files) if not found.source.streams]
        workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(whole))
        # Workers are forked to share the loaded vocabulary, which only Linux does safely.
        if workers > 1 and sys.platform == "linux" and self._size(whole) > _PARALLEL_BYTES:
            yield from self._in_workers(whole, workers)
        else:
            yield from chain.from_iterable(map(self.read, whole))
        for at, (found, _) in enumerate(self.files):
            if found.source.streams:
                yield from self.read(at)

    def read(self, at: int) -> Iterator[Piece]:
        found, cursor = self.files[at]
        reading = Reading(found.path, self.home, self.tokenizer, cursor)
        failed = False
        try:
            for batch in found.source.read(reading):
                facts = [pack(fact, self.host) for fact in batch.facts]
                yield Piece(
                    at, reading.cursor, batch.done, facts, batch.rows, estimated=self.tokenizer.gave_up
                )
        except (OSError, ValueError, sqlite3.Error, RecursionError) as error:
            failed = True
            reading.problems.append(getattr(error, "strerror", None) or str(error))
        estimated = self.tokenizer.gave_up
        yield Piece(
            at, reading.cursor, last=True, failed=failed, estimated=estimated, problems=reading.problems
        )

    def _size(self, places: list[int]) -> int:
        return sum(self.files[at][0].size for at in places)

    def _in_workers(self, places: list[int], workers: int) -> Iterator[Piece]:
        self.tokenizer.count("")
        # The collector would otherwise touch, and so copy, every page that the workers share.
        gc.freeze()
        context = multiprocessing.get_context("fork")
        running: deque[Future[list[Piece]]] = deque()
        with ProcessPoolExecutor(workers, context, _adopt, (self, os.getpid())) as pool:
            try:
                for task in self._tasks(places):
                    running.append(pool.submit(_read_all, task))
                    if len(running) > 4 * workers:
                        yield from running.popleft().result()
                while running:
                    yield from running.popleft().result()
            except BrokenProcessPool as error:
                raise LedgerError("A reading process was killed. Import again to go on from here.") from error

    def _tasks(self, places: list[int]) -> Iterator[list[int]]:
        task, size = [], 0
        for at in places:
            task.append(at)
            size += self.files[at][0].size
            if size >= _TASK_BYTES or at == places[-1]:
                yield task
                task, size = [], 0


_adopted: list[Reader] = []


def _adopt(reader: Reader, parent: int) -> None:
    def leave_with_parent() -> None:
        # A killed import cannot stop its workers, and they would wait for work for ever.
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    _adopted.append(reader)


def _read_all(places: list[int]) -> list[Piece]:
    return [piece for at in places for piece in _adopted[0].read(at)]
