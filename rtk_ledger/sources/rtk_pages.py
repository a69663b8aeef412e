"""Walks the tables of rtk's history a page at a time, and keeps the place in each."""

import json
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

from rtk_ledger.sources.base import Reading
from rtk_ledger.sources.damage import Damage
from rtk_ledger.sources.foreign_db import ForeignDatabase

T = TypeVar("T")

# Before 0.36 a reader holds up rtk's writes, so each query is kept to a few milliseconds.
_PAGE_ROWS = 10_000
_PAGES_A_PART = 4
_LAST_ID = 2**63 - 1


class Pages:
    """A table's mark is the id and stamp of the first row with some stamp, so that twins keep their numbers."""

    def __init__(self, database: ForeignDatabase, reading: Reading) -> None:
        self._database = database
        self._reading = reading
        self._marks: dict[str, list[Any]] = json.loads(reading.cursor or "{}")

    def read(
        self, table: str, columns: str, convert: Callable[..., T | None]
    ) -> Iterator[tuple[list[T], float]]:
        """Yield the rows that are new since the cursor, with the share of the table that is done."""
        after = self._resume_after(table)
        until = json.loads(self._reading.until)[table][0] - 1 if self._reading.until else _LAST_ID
        [(first, last)] = self._database.query(
            f"SELECT (SELECT min(rowid) FROM {table}), (SELECT max(rowid) FROM {table})"
        )
        sql = f"SELECT rowid, timestamp, {columns} FROM {table} WHERE rowid > ? AND rowid <= ? ORDER BY rowid LIMIT ?"
        with Damage(self._reading, "row") as damage:
            while page := self._database.query(sql, (after, until, _PAGE_ROWS)):
                records = []
                for row in page:
                    try:
                        if (record := convert(*row)) is not None:
                            records.append(record)
                    except (ValueError, TypeError, AttributeError) as error:
                        damage.note(f"{table} row {row[0]}", error)
                after, stamp = page[-1][:2]
                if self._marks.get(table, [0, ""])[1] != str(stamp):
                    self._marks[table] = [next(row[0] for row in page if row[1] == stamp), str(stamp)]
                self._reading.cursor = json.dumps(self._marks)
                yield records, min(1.0, (after - first) / (last - first)) if first != last else 1.0

    def cursors_ahead(self, table: str) -> Iterator[str]:
        """Yield cursors that cut what is left of the table into parts."""
        after = self._resume_after(table)
        sql = f"SELECT rowid, timestamp FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 100 OFFSET ?"
        # Each part would need a copy of its own.
        while not self._database.copied and (
            rows := self._database.query(sql, (after, _PAGES_A_PART * _PAGE_ROWS))
        ):
            after = rows[-1][0]
            marks = (row for before, row in pairwise(rows) if row[1] != before[1] and isinstance(row[1], str))
            if mark := next(marks, None):
                yield json.dumps(self._marks | {table: mark})

    def _resume_after(self, table: str) -> int:
        """Ids restart after a reset, so the cursor holds only while its row still has its time."""
        row_id, stamp = self._marks.get(table, (0, ""))
        if self._database.query(f"SELECT timestamp FROM {table} WHERE rowid = ?", (row_id,)) == [(stamp,)]:
            return int(row_id) - 1
        self._marks.pop(table, None)
        return -1
