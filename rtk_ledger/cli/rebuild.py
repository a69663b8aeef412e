"""`rtk-ledger rebuild`."""

from typing import TYPE_CHECKING

from rtk_ledger.cli.options import with_settings
from rtk_ledger.cli.terminal import progress_bar
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings


@with_settings
def command(settings: "Settings") -> None:
    """Derive every entry again from the stored evidence."""
    from rtk_ledger.ingest.refresh import rebuild
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.queries.totals import total

    with open_ledger(settings) as ledger:
        with progress_bar() as progress:
            rebuild(ledger, progress)
        print(
            f"The ledger holds {counted(total(ledger, Filter(), ['entries']).entries, 'entry', 'entries')}."
        )
