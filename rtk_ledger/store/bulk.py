"""Moves many rows as plain tuples, which is several times faster than through SQLAlchemy's own rows."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import reduce
from operator import iadd
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, Table

T = TypeVar("T")
Row = tuple[Any, ...]

_FETCH_ROWS = 5000
_IN_LIST = 900
_ROWS_A_STATEMENT = 20


def append(connection: Connection, table: Table, rows: Iterable[Row]) -> None:
    """Add rows that hold every column, in the table's order."""
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        # Several rows to a statement save a fifth. OR FAIL spares each a journal; callers roll back whole.
        rows, size = list(rows), _ROWS_A_STATEMENT
        whole = len(rows) - len(rows) % size
        groups: Iterator[list[Any]] = (reduce(iadd, rows[at : at + size], []) for at in range(0, whole, size))
        insert, values = f"INSERT OR FAIL INTO {table.name} VALUES ", _values(connection, table.c)
        if whole:
            cursor.executemany(insert + ", ".join([values] * size), groups)
        cursor.executemany(insert + values, rows[whole:])
        return
    with cursor.copy(f"COPY {table.name} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def upsert(connection: Connection, table: Table, rows: Iterable[Row], replace: Sequence[str] = ()) -> int:
    """Add rows; where the key exists, change only the `replace` columns. Return how many changed."""
    action = "NOTHING"
    if replace:
        changes = ", ".join(f'"{name}" = excluded."{name}"' for name in replace)
        differs = " OR ".join(f'{table.name}."{name}" <> excluded."{name}"' for name in replace)
        action = f"UPDATE SET {changes} WHERE {differs}"
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    cursor: Any = connection.connection.cursor()
    insert = f"INSERT INTO {table.name} VALUES {_values(connection, table.c)}"
    cursor.executemany(f"{insert} ON CONFLICT ({key}) DO {action}", rows)
    return max(int(cursor.rowcount), 0)


def batches(
    connection: Connection, query: Select[*tuple[Any, ...]], size: int = _FETCH_ROWS
) -> Iterator[Sequence[Any]]:
    """Yield a query's rows a few thousand at a time, in flat memory on both databases."""
    if connection.dialect.name != "sqlite":
        with connection.execute(query, execution_options={"yield_per": size}) as result:
            yield from result.partitions(size)
        return
    with connection.execute(query) as result:
        while rows := result.cursor.fetchmany(size):
            yield rows


def look_up(connection: Connection, table: Table, keys: Sequence[str]) -> Iterator[Row]:
    """Yield the rows that exist, from a table whose key is one column."""
    [key] = table.primary_key
    cursor: Any = connection.connection.cursor()
    for some in in_lists(keys):
        cursor.execute(f'SELECT * FROM {table.name} WHERE "{key.name}" IN {_values(connection, some)}', some)
        yield from cursor.fetchall()


def in_lists(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Split values into pieces that any database takes in one IN list."""
    return (values[at : at + _IN_LIST] for at in range(0, len(values), _IN_LIST))


def _values(connection: Connection, places: Sized) -> str:
    mark = "?" if connection.dialect.name == "sqlite" else "%s"
    return f"({', '.join([mark] * len(places))})"
