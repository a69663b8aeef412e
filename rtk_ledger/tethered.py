"""Runs a command for the server, and ends when the server does, even if that was killed."""

import os
import threading

from rtk_ledger.__main__ import main


def _leave_with_server() -> None:
    # The server never writes to this pipe, so the read returns only once its end has closed.
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_leave_with_server, daemon=True).start()
    main()
