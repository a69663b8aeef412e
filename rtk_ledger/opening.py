"""Opens the ledger that the settings name."""

import os
from typing import TYPE_CHECKING

from rtk_ledger.errors import BadInput

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings
    from rtk_ledger.store.ledger import Ledger


def open_ledger(settings: "Settings") -> "Ledger":
    # Imported late: every command's module imports this one, and `--help` needs no database.
    from rtk_ledger.store.ledger import Ledger

    wrapped = {(surface.host, surface.agent): surface.rtk == "expected" for surface in settings.surfaces}
    return Ledger(settings.db, settings.zone, settings.encoding, wrapped)


def open_existing(settings: "Settings") -> "Ledger":
    """A mistyped path would otherwise start an empty ledger, and the command would seem to succeed."""
    from rtk_ledger.store.engine import database_url

    url = database_url(settings.db)
    if url.get_backend_name() == "sqlite" and not os.path.isfile(url.database or ""):
        raise BadInput(f"There is no ledger at {url.database}.")
    return open_ledger(settings)
