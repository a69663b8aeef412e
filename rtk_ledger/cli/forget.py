"""`rtk-ledger forget`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Option, confirm

from rtk_ledger.cli.options import Yes, with_settings
from rtk_ledger.cli.terminal import printable
from rtk_ledger.errors import BadInput
from rtk_ledger.opening import open_existing
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings
    from rtk_ledger.store.erasing import Kind
    from rtk_ledger.store.ledger import Ledger


@with_settings
def command(
    settings: "Settings",
    host: Annotated[str | None, Option(metavar="NAME", help="This host, with its token.")] = None,
    project: Annotated[str | None, Option(metavar="DIR", help="This project and all under it.")] = None,
    undo: Annotated[bool, Option("--undo", help="Let it back in at the next import or push.")] = False,
    yes: Yes = False,
) -> None:
    """Delete a host or a project, and keep it out. Alone, list what is kept out."""
    from rtk_ledger.ingest.writer import Labels

    if (host is not None and project is not None) or (undo and host is None and project is None):
        raise BadInput("Give either --host or --project.")
    with open_existing(settings) as ledger:
        if host is None and project is None:
            _print_rules(ledger)
            return
        kind: Kind = "project" if host is None else "host"
        name = _project_name(project or "") if host is None else Labels(host).host
        if undo:
            _undo(ledger, kind, name)
        else:
            _forget(ledger, kind, name, yes)


def _project_name(typed: str) -> str:
    """Most projects on a server are other machines' folders, so only what is plainly local is resolved."""
    from rtk_ledger.records import MAX_PATH_CHARS
    from rtk_ledger.text.redact import storable

    local = typed.startswith((".", "~")) or os.path.isdir(typed)
    name = (os.path.abspath(os.path.expanduser(typed)) if local else typed).rstrip("/\\")
    if not name.strip():
        raise BadInput("--project takes a project's folder, and not the root of all.")
    return storable(name[:MAX_PATH_CHARS])


def _forget(ledger: "Ledger", kind: "Kind", name: str, yes: bool) -> None:
    from rtk_ledger.ingest.refresh import refresh
    from rtk_ledger.store.erasing import count_entries, erase, scrub

    with ledger.peek() as connection:
        entries = counted(count_entries(connection, kind, name), "entry", "entries")
    if not yes:
        if not sys.stdin.isatty():
            raise BadInput(f"This deletes {entries} of the {kind} {name!r} for good. Add --yes to go ahead.")
        confirm(f"Delete {entries} of the {kind} {name!r} for good?", abort=True)
    with ledger.write() as connection:
        erase(connection, kind, name)
    refresh(ledger)
    scrub(ledger)
    print(f"Deleted {entries}. Imports and pushes now leave out the {kind} {name!r}.")


def _undo(ledger: "Ledger", kind: "Kind", name: str) -> None:
    from rtk_ledger.store.erasing import readmit

    with ledger.write() as connection:
        if not readmit(connection, kind, name):
            raise BadInput(f"The {kind} {name!r} is not forgotten. `rtk-ledger forget` lists what is.")
    print(
        f"The {kind} {name!r} comes back with the next import or push, as far as its sources still hold it."
    )


def _print_rules(ledger: "Ledger") -> None:
    from rtk_ledger.store.forgotten import load_forgotten

    with ledger.peek() as connection:
        rules = load_forgotten(connection)
    lines = [f"host {name}" for name in rules.hosts] + [f"project {name}" for name in rules.projects]
    print(*map(printable, sorted(lines) or ["Nothing is forgotten. Give --host or --project."]), sep="\n")
