"""Remembers how far each source file has been read."""

from typing import NamedTuple

from sqlalchemy import Connection, select, tuple_

from rtk_ledger.store import bulk
from rtk_ledger.store.tables import source_files


class FileState(NamedTuple):
    path: str
    fingerprint: str = ""
    version: int = 0
    cursor: str = ""
    label: str = ""
    estimated: int = 0
    elsewhere: int = 0


def load_states(connection: Connection, host: str) -> dict[str, FileState]:
    query = select(*(source_files.c[name] for name in FileState._fields)).where(source_files.c.host == host)
    return {row[0]: FileState(*row) for batch in bulk.batches(connection, query) for row in batch}


def save_states(connection: Connection, host: str, states: list[FileState]) -> None:
    bulk.upsert(connection, source_files, [(host, *state) for state in states], FileState._fields[1:])


def take_over(connection: Connection, host: str, states: list[FileState]) -> None:
    """Forget that other hosts read these very files, so that naming one of them again moves the evidence back."""
    same = tuple_(source_files.c.path, source_files.c.fingerprint)
    for some in bulk.in_lists([(state.path, state.fingerprint) for state in states if state.fingerprint]):
        connection.execute(source_files.delete().where(source_files.c.host != host, same.in_(some)))


def drop_states(connection: Connection, host: str, paths: list[str]) -> None:
    for some in bulk.in_lists(paths):
        connection.execute(
            source_files.delete().where(source_files.c.host == host, source_files.c.path.in_(some))
        )
