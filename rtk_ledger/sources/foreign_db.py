"""Reads another program's SQLite database without ever locking out or disturbing that program."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

_WAL_FORMAT = b"\x02\x02"


def with_wal(path: Path) -> Iterable[Path]:
    return path, _wal(path)


def _wal(path: Path) -> Path:
    return path.with_name(path.name + "-wal")


class ForeignDatabase:
    """Each query has a connection of its own, so nothing is held between queries. Keep them short."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._copy: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._copy:
            self._copy.cleanup()

    @property
    def copied(self) -> bool:
        return self._copy is not None

    def is_empty(self) -> bool:
        return not self.query("SELECT 1 FROM sqlite_master")

    def columns(self, table: str) -> set[str]:
        """Return the table's column names, or nothing when there is no such table."""
        return {name for (name,) in self.query("SELECT lower(name) FROM pragma_table_info(?)", (table,))}

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        if self._is_closed_wal():
            # Even a read-only connection would leave -wal and -shm files beside it, or fail on a
            # read-only mount. Reading unlocked is sound as long as the file stands still meanwhile.
            before = self._state()
            try:
                rows = self._run("immutable=1", sql, parameters)
            except sqlite3.DatabaseError:
                if self._state() == before:
                    raise
            else:
                if self._state() == before:
                    return rows
        try:
            return self._run("mode=ro", sql, parameters)
        except sqlite3.OperationalError as error:
            unshared = error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY"))
            if not unshared or self._copy or not _wal(self._path).exists():
                raise
        self._work_on_copy()
        return self._run("mode=ro", sql, parameters)

    def _is_closed_wal(self) -> bool:
        with self._path.open("rb") as file:
            return file.read(20)[18:] == _WAL_FORMAT and not _wal(self._path).exists()

    def _state(self) -> tuple[int, int, bool]:
        status = self._path.stat()
        return status.st_mtime_ns, status.st_size, _wal(self._path).exists()

    def _work_on_copy(self) -> None:
        """SQLite must write an index to read a log, which a read-only mount does not allow."""
        self._copy = tempfile.TemporaryDirectory(prefix="rtk-ledger-")
        for path in with_wal(self._path):
            shutil.copyfile(path, Path(self._copy.name, path.name))
        self._path = Path(self._copy.name, self._path.name)

    def _run(self, mode: str, sql: str, parameters: Sequence[object]) -> list[Any]:
        # Not `as_uri`: it makes the server of a Windows share an authority, which SQLite refuses.
        uri = f"file:{quote(os.fsencode(self._path))}?{mode}"
        with closing(sqlite3.connect(uri, uri=True, timeout=10)) as connection:
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            return connection.execute(sql, parameters).fetchall()
