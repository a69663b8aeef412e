"""`rtk-ledger token`."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from rtk_ledger.cli.options import with_settings
from rtk_ledger.errors import BadInput
from rtk_ledger.opening import open_existing, open_ledger

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings

command = Typer(help="Manage the tokens that hosts push with.", no_args_is_help=True, rich_markup_mode=None)
Host = Annotated[str, Argument(metavar="HOST", help="The host's name on this server.")]


@command.command()
@with_settings
def create(
    settings: "Settings",
    host: Host,
    replace: Annotated[bool, Option("--replace", help="End the token that the host has.")] = False,
) -> None:
    """Print a new token. It writes one host's data, reads nothing, and is shown only now."""
    from rtk_ledger.ingest.writer import Labels
    from rtk_ledger.store.forgotten import load_forgotten
    from rtk_ledger.store.tokens import issue_token, list_tokens

    name = Labels(host).host
    with open_ledger(settings) as ledger, ledger.write() as connection:
        if name in load_forgotten(connection).hosts:
            raise BadInput(
                f"The host {name!r} was forgotten. `rtk-ledger forget --undo --host NAME` lets it back in."
            )
        if not replace and any(each.host == name for each in list_tokens(connection)):
            raise BadInput(f"{name!r} has a token already. --replace ends it and makes another.")
        token = issue_token(connection, name, time.time_ns() // 1000)
    print(token)
    if sys.stdout.isatty():
        print(f"On {name}, set RTK_LEDGER_TOKEN to this and run `rtk-ledger push URL`.", file=sys.stderr)


@command.command("list")
@with_settings
def list_(settings: "Settings") -> None:
    """Show the hosts that have a token, and when each last pushed."""
    from rtk_ledger.store.tokens import list_tokens
    from rtk_ledger.text.times import to_datetime

    def shown(micros: int) -> str:
        return f"{to_datetime(micros, settings.zone):%Y-%m-%d %H:%M}" if micros else "never"

    with open_existing(settings) as ledger, ledger.peek() as connection:
        rows = [(each.host, shown(each.created_us), shown(each.used_us)) for each in list_tokens(connection)]
    if not rows:
        print("There are no tokens. `rtk-ledger token create HOST` makes one.")
        return
    rows.insert(0, ("Host", "Created", "Last used"))
    width = max(len(row[0]) for row in rows)
    for host, created, used in rows:
        print(f"{host:{width}}  {created:16}  {used}")


@command.command()
@with_settings
def revoke(settings: "Settings", host: Host) -> None:
    """End a host's token at once. Its data stays."""
    from rtk_ledger.ingest.writer import Labels
    from rtk_ledger.store.tokens import revoke_token

    with open_existing(settings) as ledger, ledger.write() as connection:
        if not revoke_token(connection, Labels(host).host):
            raise BadInput(f"{host!r} has no token. `rtk-ledger token list` shows the hosts that do.")
    print(f"Revoked the token of {host}.")
