"""Skips the records of a file that cannot be read, and reports them as one problem."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rtk_ledger.sources.base import Reading


class Damage:
    def __init__(self, reading: Reading, records: str) -> None:
        self._reading, self._records = reading, records
        self._count, self._first = 0, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._count:
            self._reading.problems.append(f"skipped {self._count} damaged {self._records} ({self._first})")

    @contextmanager
    def skipping(self, name: object) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, RecursionError) as error:
            self._count += 1
            self._first = self._first or f"{name}: {error}"
