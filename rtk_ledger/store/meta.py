"""The few named values that describe a whole ledger."""

from sqlalchemy import Connection, select

from rtk_ledger.store.bulk import upsert
from rtk_ledger.store.tables import meta


def read_meta(connection: Connection, name: str) -> str:
    return connection.scalar(select(meta.c.value).where(meta.c.name == name)) or ""


def write_meta(connection: Connection, name: str, value: str) -> None:
    upsert(connection, meta, [(name, value)], replace=["value"])
