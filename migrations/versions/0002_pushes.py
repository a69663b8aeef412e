"""What a team server keeps about pushes."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "receipts",
        Column("host", Text(), primary_key=True),
        Column("day", BigInteger(), primary_key=True, autoincrement=False),
        Column("sender", Text(), nullable=False),
        Column("records", BigInteger(), nullable=False),
    )
    op.create_table(
        "pending_parts",
        Column("host", Text(), primary_key=True),
        Column("part", BigInteger(), primary_key=True, autoincrement=False),
        Column("version", Text(), nullable=False),
        Column("body", Text(), nullable=False),
    )
