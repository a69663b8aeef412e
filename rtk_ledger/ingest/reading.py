"""Reads files into batches that are ready to store, in worker processes when there is much to read."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from rtk_ledger.ingest.discovery import Found
from rtk_ledger.ingest.workers import Workers, spare_cores
from rtk_ledger.records import RtkRow
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.store.fact_forms import Packed, pack
from rtk_ledger.text.tokens import Tokenizer

# Below this, starting workers costs more than it saves.
_PARALLEL_BYTES = 16 * 1024 * 1024
_TASK_BYTES = 4 * 1024 * 1024
_UNREADABLE = OSError, ValueError, sqlite3.Error, RecursionError


class Part(NamedTuple):
    file: int  # its place among the files given
    cursor: str
    until: str = ""  # empty for the end of the file


@dataclass
class Piece:
    """What was read from a file since the piece before."""

    file: int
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
        """Each file's pieces come in order, and the last one holds all of its problems."""
        tasks = list(self._tasks())
        problems: list[str] = []
        ended = -1
        with Workers(self._read_all, self._prepare_workers(tasks)) as workers:
            for _, results in workers.map(tasks, ahead=16):
                # Once a part has failed, a later part's cursor would pass over rows that were never stored.
                for piece in (piece for pieces in results for piece in pieces if piece.file != ended):
                    problems += piece.problems
                    if piece.last:
                        piece.problems, problems, ended = problems, [], piece.file
                    yield piece

    def _prepare_workers(self, tasks: list[list[Part]]) -> int:
        # A database that is resumed has mostly been read before.
        size = sum(found.size for found, cursor in self.files if not (found.source.streams and cursor))
        if size <= _PARALLEL_BYTES and not any(task[0].until for task in tasks):
            return 0
        self.tokenizer.keep_local()
        if any(found.source.counts_tokens for found, _ in self.files):
            # Loaded before the fork, the vocabulary is shared.
            self.tokenizer.count("")
        return min(spare_cores(), len(tasks))

    def _tasks(self) -> Iterator[list[Part]]:
        """Yield runs of whole files, then each part of the streamed ones alone."""
        task: list[Part] = []
        size = 0
        for at, (found, cursor) in enumerate(self.files):
            if not found.source.streams:
                task.append(Part(at, cursor))
                if (size := size + found.size) >= _TASK_BYTES:
                    yield task
                    task, size = [], 0
        if task:
            yield task
        for at, (found, cursor) in enumerate(self.files):
            if found.source.streams:
                yield from ([Part(at, *ends)] for ends in pairwise([cursor, *self._cuts(found, cursor), ""]))

    def _cuts(self, found: Found, cursor: str) -> list[str]:
        if found.source.split and spare_cores():
            # Reading the file whole will name the cause.
            with suppress(*_UNREADABLE):
                return found.source.split(Reading(found.path, self.home, self.tokenizer, cursor))
        return []

    def _read_all(self, task: list[Part]) -> Iterator[list[Piece]]:
        pieces = (piece for part in task for piece in self._read(part))
        if self.files[task[0].file][0].source.streams:
            yield from ([piece] for piece in pieces)
        else:
            yield list(pieces)

    def _read(self, part: Part) -> Iterator[Piece]:
        found, _ = self.files[part.file]
        reading = Reading(found.path, self.home, self.tokenizer, part.cursor, until=part.until)
        failed, done = False, 0.0
        try:
            for batch in found.source.read(reading):
                facts, done = [pack(fact, self.host) for fact in batch.facts], batch.done
                yield Piece(
                    part.file, reading.cursor, done, facts, batch.rows, estimated=self.tokenizer.gave_up
                )
        except _UNREADABLE as error:
            failed = True
            reading.problems.append(getattr(error, "strerror", None) or str(error))
        last = failed or not part.until
        yield Piece(
            part.file,
            reading.cursor,
            1.0 if last else done,
            last=last,
            failed=failed,
            estimated=self.tokenizer.gave_up,
            problems=reading.problems,
        )
