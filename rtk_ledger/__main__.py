"""The `rtk-ledger` command."""

import os
import sys


def main() -> None:
    # An agent waits on every `run`, and loading the full command line would take several times as long.
    if sys.argv[1:2] == ["run"] and os.name == "posix":
        from rtk_ledger.capture.run import parse, run
        from rtk_ledger.run_worker import complete

        if request := parse(sys.argv[2:]):
            run(request, complete)

    from rtk_ledger.cli.app import main as run_cli

    run_cli()


if __name__ == "__main__":
    main()
