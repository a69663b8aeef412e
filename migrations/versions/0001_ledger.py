"""The first format."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text, text

revision = "0001"
down_revision = None

_DIMENSIONS = "*host *agent *outcome *cause *evidence *regression *model"
_SIZES = "#before_bytes #after_bytes #before_tokens #after_tokens"
_BRIDGE = "#claimed_tokens #headline_tokens #floored #agent_limit #baseline #going_back"
_USAGE = "*host *agent *project *model #responses #input_tokens #cache_write_tokens #cache_read_tokens #output_tokens"


def _create(table: str, columns: str, clustered: bool = False) -> None:
    """A column is text, or an integer if marked `#`. `*` marks the key."""
    op.create_table(
        table,
        *(
            Column(
                name.lstrip("*#"),
                BigInteger() if "#" in name else Text(),
                primary_key="*" in name,
                nullable=False,
                autoincrement=False,
            )
            for name in columns.split()
        ),
        sqlite_with_rowid=not clustered,
    )


def upgrade() -> None:
    _create("meta", "*name value")
    _create("source_files", "*host *path fingerprint #version cursor label #estimated")
    _create(
        "rtk_rows",
        "*#time_ns *#input_tokens *#output_tokens *#twin #saved_tokens command verb mode project #legacy "
        "label host",
        clustered=True,
    )
    _create("facts", "*key kind #time_us project thread body host")
    op.create_index("facts_time", "facts", ["kind", "host", "time_us"])
    op.create_index("facts_thread", "facts", ["thread"])
    _create("stale_hours", "*host *#hour", clustered=True)
    _create(
        "entries",
        f"*#time_us *host *#seq agent project command family outcome evidence basis {_SIZES} #saved_tokens "
        f"#calls #rtk_rows #rtk_input #rtk_output {_BRIDGE} regression cause #inferred #observed session "
        "call_id directory ran model #reads #tokens_estimated #rewrite_us #spilled #reopened rtk_version",
        clustered=True,
    )
    for name in ("family", "project"):
        op.create_index(
            f"entries_{name}", "entries", [name, "time_us", "host", "seq", "saved_tokens", "after_tokens"]
        )
    op.create_index("entries_saved", "entries", ["saved_tokens"])
    op.create_index("entries_after", "entries", ["after_tokens"])
    faulty = text("cause <> ''")
    op.create_index("entries_faults", "entries", ["time_us"], sqlite_where=faulty, postgresql_where=faulty)
    _create("entry_hours", "*#hour *host *#part kinds ids words")
    _create(
        "totals",
        f"*#cube *project *family *day {_DIMENSIONS} #entries #calls #observed #rtk_rows {_SIZES} {_BRIDGE} "
        "#inferred #tokens_estimated #rewrite_us #timed_rewrites #spilled #reopened #written_tokens "
        "#reread_tokens",
        clustered=True,
    )
    _create("usage", f"*#time_us {_USAGE}", clustered=True)
    _create("usage_totals", f"*day {_USAGE}", clustered=True)
    _create("partitions", "*host *#day digest #received")
    _create("forgotten", "*kind *name")
    _create("tokens", "*host digest #created_us #used_us")
    _create("receipts", "*host *#day sender #records")
    _create("pending_parts", "*host *#part version body")
