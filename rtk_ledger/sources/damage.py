"""Skips the records of a file that cannot be read, and reports them as one problem."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rtk_ledger.sources.base import Reading
from rtk_ledger.text.numbers import counted


class Damage:
    def __init__(self, reading: Reading, noun: str) -> None:
        self._reading, self._noun = reading, noun
        self._count, self._first = 0, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._count:
            skipped = counted(self._count, f"damaged {self._noun}")
            self._reading.problems.append(f"skipped {skipped} ({self._first})")

    def note(self, name: object, cause: object) -> None:
        self._count += 1
        self._first = self._first or f"{name}: {cause}"

    @contextmanager
    def skipping(self, name: object) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, RecursionError) as error:
            self.note(name, error)
