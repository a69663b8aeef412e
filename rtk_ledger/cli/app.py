"""Puts the commands together, and turns faults into one line and an exit status."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper

import typer

from rtk_ledger.cli.options import Db, Encoding, Tz, early_flags
from rtk_ledger.errors import BadInput, LedgerError

# Each module holds `command`: a function, or a Typer group of subcommands.
COMMANDS = {
    "serve": "serve",
    "import": "import_",
    "summary": "summary",
    "regressions": "regressions",
    "export": "export",
    "report": "report",
    "audit": "audit",
    "doctor": "doctor",
    "demo": "demo",
    "run": "run",
    "install": "install",
    "uninstall": "uninstall",
    "push": "push",
    "token": "token",
    "backup": "backup",
    "copy": "copy",
    "forget": "forget",
    "rebuild": "rebuild",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rtk-ledger {version('rtk-ledger')}")
        raise typer.Exit


def _root(
    db: Db = None,
    tz: Tz = None,
    encoding: Encoding = None,
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Print the version."),
) -> None:
    """What rtk really saves your coding agents. Start with `rtk-ledger serve` or `rtk-ledger demo`."""
    early_flags.update(db=db, tz=tz, encoding=encoding)


def build(only: str | None = None) -> typer.Typer:
    # Plain help, because importing Rich would take a third of the time that `--help` may.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in [only] if only in COMMANDS else COMMANDS:
        module = import_module(f"rtk_ledger.cli.{COMMANDS[name]}")
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT", None))(module.command)
    return app


def main() -> None:
    # Figures hold a true minus sign, which the code page of a Windows pipe lacks.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="rtk-ledger")
    except BrokenPipeError:
        # The reader has what it wanted. Without this, Python complains as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LedgerError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
