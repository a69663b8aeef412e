"""Reads files into batches that are ready to store, in worker processes when there is much to read."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rtk_ledger.ingest.discovery import Found
from rtk_ledger.ingest.workers import Workers, spare_cores
from rtk_ledger.records import RtkRow
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.store.fact_forms import Packed, pack
from rtk_ledger.text.tokens import Tokenizer

# Below this, starting workers costs more than it saves.
_PARALLEL_BYTES = 16 * 1024 * 1024
_TASK_BYTES = 4 * 1024 * 1024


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
        # A database that is resumed has mostly been read before.
        size = sum(found.size for found, cursor in self.files if not (found.source.streams and cursor))
        tasks = list(self._tasks())
        count = min(spare_cores(), len(tasks)) if size > _PARALLEL_BYTES else 0
        if count and any(found.source.counts_tokens for found, _ in self.files):
            # Loaded before the fork, the vocabulary is shared.
            self.tokenizer.count("")
        with Workers(self._read_all, count) as workers:
            for _, results in workers.map(tasks, ahead=6):
                for pieces in results:
                    yield from pieces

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

    def _tasks(self) -> Iterator[range]:
        """Yield runs of small files, and each large or streamed file alone."""
        first = size = 0
        for at, (found, _) in enumerate(self.files):
            weight = _TASK_BYTES if found.source.streams else found.size
            if size + weight > _TASK_BYTES and first < at:
                yield range(first, at)
                first, size = at, 0
            size += weight
        if self.files:
            yield range(first, len(self.files))

    def _read_all(self, task: range) -> Iterator[list[Piece]]:
        pieces = (piece for at in task for piece in self.read(at))
        if any(self.files[at][0].source.streams for at in task):
            return ([piece] for piece in pieces)
        return iter([list(pieces)])
