"""Brings a ledger's tables up to this release, and refuses a database that is not ours to change."""

from sqlalchemy import Connection, inspect

from rtk_ledger.errors import LedgerError
from rtk_ledger.resources import resource

# Named for us, so that another program's Alembic table is never taken for ours.
VERSION_TABLE = "ledger_version"


def revisions() -> list[str]:
    """Read off the file names, since importing Alembic would slow every command."""
    return sorted(path.name.partition("_")[0] for path in (resource("migrations") / "versions").glob("0*.py"))


def is_current(connection: Connection, name: str) -> bool:
    tables = inspect(connection).get_table_names()
    if VERSION_TABLE not in tables:
        if tables:
            raise LedgerError(f"{name} is not a ledger: it holds other tables. It was left untouched.")
        return False
    version = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
    known = revisions()
    if version not in known:
        raise LedgerError(
            f"{name} was written by a newer rtk-ledger (format {version}; this one reads up to {known[-1]}). "
            "It was left untouched. Upgrade rtk-ledger."
        )
    return bool(version == known[-1])


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)
