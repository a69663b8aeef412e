"""A host's side of a push: offers its digests, and sends the days that the server wants."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b

from rtk_ledger.errors import BadInput
from rtk_ledger.fleet.client import Server
from rtk_ledger.fleet.packing import BATCH_BYTES, batches
from rtk_ledger.fleet.wire import (
    INGEST_PATH,
    PLAN_PATH,
    Batch,
    Day,
    Offer,
    Plan,
    Refused,
    Stored,
    day_date,
    day_number,
)
from rtk_ledger.ingest.refresh import Progress, silently
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.partitions import EMPTY, current_digests, hosts_held, ledger_id


@dataclass
class Pushed:
    host: str  # the token's, which the server files everything under
    label: str  # the host in this ledger
    days: int = 0
    entries: int = 0
    forgotten: int = 0
    server_only: int = 0  # days that this ledger lacks
    kept: list[date] = field(default_factory=list)  # days of which the server holds more
    refused: dict[date, str] = field(default_factory=dict)  # days that it would not take, with its reason
    unsent_hosts: list[str] = field(default_factory=list)


@dataclass
class Sender:
    ledger: Ledger
    server: Server
    own_host: str
    chosen_host: str | None = None
    families_only: bool = False
    replace: bool = False
    since: date | None = None
    batch_bytes: int = BATCH_BYTES

    def push(self, progress: Progress = silently) -> Pushed:
        """Nothing is remembered between pushes: the server's answer alone says what is left to do."""
        own_id = ledger_id(self.ledger)
        pushed = self._choose_host(self._plan({}, own_id).host)
        # The server lets a sender correct its own days. Another host of this ledger has other entries.
        sender = blake2b(f"{own_id} {pushed.label}".encode(), digest_size=12).hexdigest()
        digests = {
            day_date(day): f"{digest}.families" if self.families_only and digest != EMPTY else digest
            for day, digest in current_digests(self.ledger, pushed.label).items()
        }
        plan = self._plan(digests, sender)
        pushed.server_only = plan.server_only
        # Newest first, so that a push that is cut short has delivered what people look at.
        due = {
            day_number(day): digests[day]
            for day in sorted(digests.keys() & plan.wanted, reverse=True)
            if self.since is None or day >= self.since
        }
        with self.ledger.peek() as connection, ThreadPoolExecutor(1) as packer:
            packed = batches(connection, pushed.label, due, self.families_only, self.batch_bytes)
            coming = packer.submit(next, packed, None)
            while days := coming.result():
                # The next batch is packed while the server stores this one.
                coming = packer.submit(next, packed, None)
                if days[0].day not in pushed.refused:  # else the rest of its parts
                    self._send(days, sender, pushed)
                progress("Sending", pushed.days / len(due))
        pushed.kept.sort()
        return pushed

    def _plan(self, digests: dict[date, str], sender: str) -> Plan:
        return self.server.post(PLAN_PATH, Offer(digests, encoding=self.ledger.encoding, sender=sender), Plan)

    def _choose_host(self, token_host: str) -> Pushed:
        with self.ledger.peek() as connection:
            held = hosts_held(connection)
        label = self.chosen_host or (token_host if token_host in held else self.own_host)
        if held and label not in held:
            raise BadInput(
                f"This ledger holds nothing of the host {label!r}. "
                f"Name the one to send with --host: {', '.join(map(repr, held))}."
            )
        others = [] if self.chosen_host else [host for host in held if host != label]
        return Pushed(token_host, label, unsent_hosts=others)

    def _send(self, days: list[Day], sender: str, pushed: Pushed) -> None:
        batch = Batch(days, self.replace, encoding=self.ledger.encoding, sender=sender)
        try:
            stored = self.server.post(INGEST_PATH, batch, Stored)
        except Refused as refused:
            for rest in _still_to_send(days, refused, pushed):
                self._send(rest, sender, pushed)
            return
        pushed.days += stored.days
        pushed.entries += stored.entries
        pushed.forgotten += stored.forgotten


def _still_to_send(days: list[Day], refused: Refused, pushed: Pushed) -> list[list[Day]]:
    """One day's fault, such as a damaged log's absurd counts, must not hold back the others."""
    if refused.status == 400:
        if len(days) > 1:
            return [[day] for day in days]
        pushed.refused[days[0].day] = str(refused)
        return []
    if len(rest := [each for each in days if each.day not in refused.days]) == len(days):
        raise refused
    pushed.kept += refused.days
    return [rest] if rest else []
