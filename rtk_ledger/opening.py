"""Opens the ledger that the settings name."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rtk_ledger.settings import Settings
    from rtk_ledger.store.ledger import Ledger


def open_ledger(settings: "Settings") -> "Ledger":
    # Imported late: every command's module imports this one, and `--help` needs no database.
    from rtk_ledger.store.ledger import Ledger

    wrapped = {(surface.host, surface.agent): surface.rtk == "expected" for surface in settings.surfaces}
    return Ledger(settings.db, settings.zone, settings.encoding, wrapped)
