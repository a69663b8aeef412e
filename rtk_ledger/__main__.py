"""The `rtk-ledger` command."""

import atexit
import gc
import os
import sys


def main() -> None:
    # An agent waits on every `run`, and loading the full command line would take several times as long.
    if sys.argv[1:2] == ["run"] and os.name == "posix":
        from rtk_ledger.capture.run import parse, run
        from rtk_ledger.run_worker import complete

        if request := parse(sys.argv[2:]):
            run(request, complete)

    # Loading the libraries makes many objects and no garbage, and collecting took a quarter of a short command.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)

    from rtk_ledger.cli.app import main as run_cli

    run_cli()


if __name__ == "__main__":
    main()
