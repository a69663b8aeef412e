"""`rtk-ledger export`."""

from typing import TYPE_CHECKING, Annotated

import typer

from rtk_ledger.cli.options import Output, with_filter, with_settings
from rtk_ledger.cli.terminal import write_out
from rtk_ledger.opening import open_ledger

if TYPE_CHECKING:
    from rtk_ledger.queries.filter import Filter
    from rtk_ledger.settings import Settings

_BY = "Sum by agent, command, day, week, month, host, project or any other filter; several with commas."


@with_settings
@with_filter
def command(
    settings: "Settings",
    where: "Filter",
    by: Annotated[str | None, typer.Option(metavar="GROUP", help=_BY)] = None,
    output: Output = None,
) -> None:
    """Write the entries, or their totals, as CSV."""
    from rtk_ledger.queries.breakdown import groupings
    from rtk_ledger.report.csv_export import export_csv

    groups = groupings(by) if by else []
    with open_ledger(settings) as ledger:
        ledger.refuse_as_output(output)
        write_out(export_csv(ledger, where, groups), output)
