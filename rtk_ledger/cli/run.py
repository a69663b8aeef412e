"""`rtk-ledger run`: its help and its rarer forms. `__main__` starts the usual ones without loading typer."""

import os
from typing import Annotated

from typer import Argument, Option

from rtk_ledger.errors import BadInput, LedgerError

CONTEXT = {"allow_interspersed_args": False}


def command(
    words: Annotated[
        list[str] | None, Argument(metavar="COMMAND", help="A program and its arguments.", show_default=False)
    ] = None,
    line: Annotated[str | None, Option("-c", metavar="STRING", help="A line for /bin/sh.")] = None,
    agent: Annotated[str, Option(metavar="NAME", help="The agent that asks.", show_default=False)] = "",
) -> None:
    """Run a command through rtk, and record it.

    On any fault of rtk's the original runs instead. Streams, exit status and signals are the command's own.
    """
    if bool(words) == (line is not None) or (words and not words[0]):
        raise BadInput(
            "Give one command: `rtk-ledger run -- git status` or `rtk-ledger run -c 'git status'`."
        )
    if os.name != "posix":
        raise LedgerError("`run` needs Linux or macOS. On Windows, use it inside WSL.")
    from rtk_ledger.capture.run import Request, run
    from rtk_ledger.run_worker import complete

    run(Request(agent, words or [], line), complete)
