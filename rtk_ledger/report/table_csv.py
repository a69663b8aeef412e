"""CSV of a query's records, one column for each plain field."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct
from msgspec.inspect import CollectionType, StructType, Type, type_info

from rtk_ledger.report.csv_export import as_text, table_csv


def records_csv(kind: type[Struct], records: Iterable[Struct]) -> str:
    paths = list(_paths(type_info(kind)))
    rows = (
        [as_text(cell) if isinstance(cell, str) else cell for cell in attrgetter(*paths)(each)]
        for each in records
    )
    return table_csv([path.replace(".", "_") for path in paths], rows)


def _paths(kind: Type, path: str = "") -> Iterator[str]:
    if isinstance(kind, StructType):
        for field in kind.fields:
            yield from _paths(field.type, f"{path}.{field.name}" if path else field.name)
    elif not isinstance(kind, CollectionType):
        yield path
