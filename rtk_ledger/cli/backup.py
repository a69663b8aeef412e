"""`rtk-ledger backup`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rtk_ledger.cli.options import with_settings
from rtk_ledger.cli.terminal import printable
from rtk_ledger.opening import open_existing
from rtk_ledger.text.numbers import size

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings


@with_settings
def command(
    settings: "Settings",
    file: Annotated[Path, Argument(metavar="FILE", help="The backup, which is itself a ledger file.")],
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write a consistent copy of the ledger, even while it is in use."""
    from rtk_ledger.store.copying import back_up

    with open_existing(settings) as ledger:
        back_up(ledger, file, force)
    print(printable(f"Backed up {ledger.name} to {file} ({size(file.expanduser().stat().st_size)})."))
