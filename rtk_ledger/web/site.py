"""What every route works with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Annotated

from fastapi import Depends, Request

from rtk_ledger.settings import Settings
from rtk_ledger.store.ledger import Ledger


@dataclass
class ImportStatus:
    """How the background import is going, for the pages to say."""

    watching: bool = False
    running: bool = False
    messages: list[str] = field(default_factory=list)  # the last import's problems and advice


@dataclass
class Site:
    ledger: Ledger
    settings: Settings
    sample: bool = False  # the demo's data
    imports: ImportStatus = field(default_factory=ImportStatus)
    now: Callable[[], datetime] = lambda: datetime.now(UTC)

    @property
    def today(self) -> date:
        return self.now().astimezone(self.ledger.zone).date()


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]
