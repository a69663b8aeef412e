"""An index of the regressions alone, and what a change of host must remember."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text, text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    columns = "regression time_us host seq saved_tokens after_tokens family project"
    losing = text("regression <> ''")
    op.create_index(
        "entries_losses", "entries", columns.split(), sqlite_where=losing, postgresql_where=losing
    )
    op.add_column("source_files", Column("elsewhere", BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "parted",
        Column("source", Text(), primary_key=True),
        Column("target", Text(), primary_key=True),
        Column("time_us", BigInteger(), primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
