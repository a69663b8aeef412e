"""An index of the regressions alone."""

from alembic import op
from sqlalchemy import text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    columns = "regression time_us host seq saved_tokens after_tokens family project"
    losing = text("regression <> ''")
    op.create_index(
        "entries_losses", "entries", columns.split(), sqlite_where=losing, postgresql_where=losing
    )
