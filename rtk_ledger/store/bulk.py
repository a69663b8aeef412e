"""Moves many rows as plain tuples, which is several times faster than through SQLAlchemy's own rows."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import Connection, Select, Table

T = TypeVar("T")
Row = tuple[Any, ...]

_FETCH_ROWS = 5000
_IN_LIST = 900
_ROWS_A_STATEMENT = 20


class Block(NamedTuple):
    """Rows that hold every column, in the table's order. Binding values is dear, so those they share go once."""

    rows: int
    shared: dict[int, Any]  # by place, the columns that have one value throughout
    values: list[Any]  # the others, row after row

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        if not (columns := list(zip(*rows, strict=True))):
            return cls(0, {}, [])
        count = len(columns[0])
        # The first column is never shared, so that even a single row has values of its own.
        shared = {at: each[0] for at, each in enumerate(columns) if at and each.count(each[0]) == count}
        own = (each for at, each in enumerate(columns) if at not in shared)
        return cls(count, shared, list(chain.from_iterable(zip(*own, strict=True))))


def append(connection: Connection, table: Table, rows: Iterable[Row] | Block) -> None:
    """Another process can make the block."""
    count, shared, values = rows if isinstance(rows, Block) else Block.of(rows)
    if not count:
        return
    own, common = [at for at in range(len(table.c)) if at not in shared], list(shared.values())
    names = ", ".join(f'"{table.c[at].name}"' for at in (*shared, *own))
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name != "sqlite":
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for at in range(0, len(values), len(own)):
                copy.write_row(common + values[at : at + len(own)])
        return
    # Several rows to a statement save a fifth. OR FAIL spares each a journal; callers roll back whole.
    insert = f"INSERT OR FAIL INTO {table.name} ({names}) SELECT {'?, ' * len(shared)}* FROM (VALUES {{}})"
    whole = (count - count % _ROWS_A_STATEMENT) * len(own)
    for size, start, end in ((_ROWS_A_STATEMENT, 0, whole), (1, whole, len(values))):
        if starts := range(start, end, step := size * len(own)):
            statement = insert.format(", ".join([_values(connection, own)] * size))
            cursor.executemany(statement, (common + values[at : at + step] for at in starts))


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
