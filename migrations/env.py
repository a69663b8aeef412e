"""Run by `rtk_ledger.store.schema.upgrade`, inside the write transaction that it holds."""

from alembic import context

from rtk_ledger.store.schema import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
