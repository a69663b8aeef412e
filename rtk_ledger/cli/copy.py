"""`rtk-ledger copy`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from rtk_ledger.cli.options import with_settings
from rtk_ledger.cli.terminal import printable
from rtk_ledger.opening import open_existing
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings


@with_settings
def command(
    settings: "Settings",
    target: Annotated[str, Argument(metavar="URL", help="An empty PostgreSQL database, or a new file.")],
) -> None:
    """Copy the whole ledger, with its tokens, into PostgreSQL."""
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.totals import total
    from rtk_ledger.store.copying import copy_ledger
    from rtk_ledger.store.ledger import Ledger

    with open_existing(settings) as source, Ledger(target, source.zone) as copy:
        copy_ledger(source, copy)
        entries = counted(total(copy, Filter(), ["entries"]).entries, "entry", "entries")
    print(printable(f"Copied {entries} to {copy.name}. Set RTK_LEDGER_DB to it to use it."))
