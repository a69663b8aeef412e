"""An open ledger, and its two kinds of transaction."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, QueuePool, exists, or_, select
from sqlalchemy.exc import DBAPIError

from rtk_ledger.errors import BadInput, LedgerError
from rtk_ledger.store import engine, schema, tables, totals
from rtk_ledger.store.meta import read_meta, write_meta
from rtk_ledger.text.tokens import DEFAULT_ENCODING, known_encoding


class StoreError(LedgerError):
    """The database failed. The transaction was undone, so nothing is half written."""


class Ledger:
    """Safe to share between threads.

    `wrapped` says which (host, agent) pairs were declared to have rtk or not; the host may be `*`.
    """

    def __init__(
        self,
        location: str,
        zone: ZoneInfo,
        encoding: str | None = None,
        wrapped: Mapping[tuple[str, str], bool] | None = None,
    ) -> None:
        self.url = engine.database_url(location)
        self.is_file = self.url.get_backend_name() == "sqlite"
        self.name = str(self.url.database if self.is_file else self.url.set(query={}))
        self.zone = zone
        self.wrapped = wrapped or {}
        self.engine = engine.connect(self.url)
        self._thread = threading.local()
        try:
            self._migrate(encoding)
            self.encoding = self._settle_encoding(encoding)
        except LedgerError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def refuse_as_output(self, path: Path | None) -> None:
        own = [os.path.realpath(self.name) + ending for ending in ("", "-wal", "-shm")]
        if path and os.path.realpath(path) in own:
            raise BadInput(f"{path} is the ledger itself.")

    def close(self) -> None:
        self.engine.dispose()

    def release(self) -> bool:
        """Close every connection, as a fork requires. Return False if one is in use."""
        if isinstance(self.engine.pool, QueuePool) and self.engine.pool.checkedout():
            return False
        self.close()
        return True

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One state of the ledger, with totals in our zone. Reads nested in one thread share it."""
        if shared := getattr(self._thread, "reading", None):
            yield shared
            return
        with self.stream() as connection:
            self._thread.reading = connection
            try:
                yield connection
            finally:
                self._thread.reading = None

    @contextmanager
    def stream(self) -> Iterator[Connection]:
        """Like `read`, for a generator that may be resumed in any thread."""
        while True:
            with self.peek() as connection:
                if read_meta(connection, "zone") == self.zone.key:
                    yield connection
                    return
            with self.write() as connection:
                if read_meta(connection, "zone") != self.zone.key:
                    totals.rebuild(connection, self.zone)

    @contextmanager
    def peek(self) -> Iterator[Connection]:
        """A read of anything but the daily totals, whose zone it leaves alone."""
        with self._transaction(engine.begin_read) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Writers take turns. Do not nest this, and do slow work such as parsing outside it."""
        with self._transaction(engine.begin_write) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: Callable[[Connection], None]) -> Iterator[Connection]:
        with self._named_errors(), self.engine.begin() as connection:
            begin(connection)
            yield connection

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StoreError(f"Cannot use the ledger {self.name}: {cause}") from error

    def _migrate(self, encoding: str | None) -> None:
        with self.peek() as connection:
            if schema.is_current(connection, self.name):
                return
        with self._named_errors():
            engine.use_wal(self.engine)
        with self.write() as connection:
            if not schema.is_current(connection, self.name):
                schema.upgrade(connection)
            if not read_meta(connection, "zone"):
                write_meta(connection, "zone", self.zone.key)
                write_meta(connection, "encoding", known_encoding(encoding) if encoding else DEFAULT_ENCODING)

    def _settle_encoding(self, asked: str | None) -> str:
        with self.peek() as connection:
            own = read_meta(connection, "encoding")
        if asked is None or asked == own:
            return own
        counted = or_(
            exists().where(tables.facts.c.kind.in_(["call", "capture", "measurement"])),
            exists().where(tables.partitions.c.received == 1),
        )
        with self.write() as connection:
            if connection.scalar(select(counted)):
                raise BadInput(
                    f"{self.name} counts tokens in {own}, not {asked}. "
                    "Leave the encoding unset, or start another ledger with --db."
                )
            write_meta(connection, "encoding", known_encoding(asked))
        return asked
