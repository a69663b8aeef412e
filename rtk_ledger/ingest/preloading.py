"""Loads the vocabulary in another process while this one loads its libraries.

Together, the two are most of an import that has little to read.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rtk_ledger.ingest.workers import Workers, spare_cores
from rtk_ledger.text.tokens import Tokenizer, download_path


class _Preloaded(Tokenizer):
    def __init__(self, encoding: str) -> None:
        super().__init__(encoding)
        there, self._stack = Tokenizer(encoding), ExitStack()
        self._worker: Workers[str, int | None] | None = self._stack.enter_context(
            Workers(lambda text: [there.count(text) if there.exact else None], 1)
        )
        # The first count starts the load. Its answer is not read until a count is needed.
        self._first = self._ask("")

    @property
    def exact(self) -> bool:
        if self._worker and None in self._first:
            self.keep_local()
            self._tried = True
        return self._worker is not None or super().exact

    def count(self, text: str) -> int:
        return (
            sum(count or 0 for count in self._ask(text))
            if self.exact and self._worker
            else super().count(text)
        )

    def keep_local(self) -> None:
        self._worker = None
        self._stack.close()

    def _ask(self, text: str) -> Iterator[int | None]:
        assert self._worker
        return next(self._worker.map([text], ahead=1))[1]


@contextmanager
def preloaded(encoding: str) -> Iterator[Tokenizer]:
    # Work that may count nothing must not start a download.
    tokenizer = (
        _Preloaded(encoding)
        if spare_cores() and os.path.exists(download_path(encoding))
        else Tokenizer(encoding)
    )
    try:
        yield tokenizer
    finally:
        tokenizer.keep_local()
