"""The server's side of a push: says which days it wants, and replaces them whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from sqlalchemy import Connection

from rtk_ledger.fleet.checks import Checked, check_days, whole_day
from rtk_ledger.fleet.coverage import marks_of
from rtk_ledger.fleet.wire import Batch, Offer, Plan, Refused, Request, Stored, day_number
from rtk_ledger.records import DAY, Entry
from rtk_ledger.store import partitions, receipts
from rtk_ledger.store.entries import EntryWriter, writing_entries
from rtk_ledger.store.forgotten import load_forgotten
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.meta import read_meta
from rtk_ledger.store.tokens import host_of, note_use


def authenticate(ledger: Ledger, token: str) -> str:
    with ledger.peek() as connection:
        host = host_of(connection, token)
    if host is None:
        raise Refused(
            401, "The token is missing, unknown or revoked. `rtk-ledger token create HOST` makes one."
        )
    return host


@dataclass(frozen=True)
class Receiver:
    ledger: Ledger
    host: str  # the token's
    own_host: str  # the name that this server imports under, or "" if it does not import
    now_us: int

    def plan(self, offer: Offer) -> Plan:
        with self.ledger.write() as connection:
            self._admit(connection, offer)
            held = partitions.stored_digests(connection, self.host)
        offered = {day_number(day): day for day in offer.digests}
        wanted = [
            day
            for number, day in offered.items()
            if _differs(offer.digests[day], held.get(number, partitions.EMPTY))
        ]
        others = sum(number not in offered and digest != partitions.EMPTY for number, digest in held.items())
        return Plan(self.host, sorted(wanted), others)

    def store(self, batch: Batch) -> Stored:
        """All of a batch is stored, or none of it."""
        days = check_days(batch.days, self.host)
        with self.ledger.write() as connection, writing_entries(connection) as writer:
            self._admit(connection, batch)
            return _Delivery(connection, writer, self.host, batch).store(days)

    def _admit(self, connection: Connection, request: Request) -> None:
        if request.host not in ("", self.host):
            raise Refused(403, f"This token writes only the host {self.host!r}.")
        # Forgetting a host ends its token, but a request may have been let in just before.
        if self.host in load_forgotten(connection).hosts:
            raise Refused(403, f"The server has forgotten the host {self.host!r}.")
        if request.encoding != (encoding := read_meta(connection, "encoding")):
            raise Refused(
                409,
                f"The server counts tokens in {encoding}, not {request.encoding}, and the two do not add up. "
                f"Push from a ledger of its own: --db FILE --encoding {encoding}.",
            )
        if request.sender and request.sender == read_meta(connection, partitions.LEDGER_ID):
            raise Refused(409, "That is the server's own ledger, so there is nothing to push.")
        # A received day is never derived again, so what the server imported for it would not show.
        if self.host == self.own_host and partitions.is_imported(connection, self.host):
            raise Refused(
                409,
                f"The server imports its own files as {self.host!r}. Make a token for another name, "
                "or start the server with --no-import or another RTK_LEDGER_HOST.",
            )
        note_use(connection, self.host, self.now_us)


class _Delivery:
    """One batch, inside its transaction."""

    def __init__(self, connection: Connection, writer: EntryWriter, host: str, batch: Batch) -> None:
        self._connection, self._writer, self._host, self._batch = connection, writer, host, batch
        self._held = partitions.stored_digests(connection, host)
        self._forgotten = load_forgotten(connection)
        self._stored = Stored(host)

    def store(self, days: list[Checked]) -> Stored:
        due = [
            self._without_forgotten(day)
            for day in days
            if _differs(day.posted.digest, self._held.get(day.number))
        ]
        for day in due:
            if day.posted.part and not receipts.has_parts(
                self._connection, self._host, _version(day), day.posted.part
            ):
                raise Refused(
                    409, f"{day.posted.day}: an earlier part is missing. Send it again from part 0."
                )
        if losing := [day.posted.day for day in due if not day.posted.more and self._would_lose(day)]:
            reason = "The server holds entries for these days that this batch lacks. Send each day whole, "
            raise Refused(409, reason + 'or set "replace" to let them go.', losing)
        for day in due:
            if day.posted.more:
                receipts.save_part(self._connection, self._host, _version(day), day.posted.part, day.entries)
            else:
                self._replace(day)
        return self._stored

    def _without_forgotten(self, day: Checked) -> Checked:
        if not self._forgotten.projects:
            return day
        entries = [entry for entry in day.entries if not self._forgotten.covers(entry.project)]
        usage = [each for each in day.usage if not self._forgotten.covers(each.project)]
        self._stored.forgotten += len(day.entries) - len(entries)
        return day._replace(entries=entries, usage=usage)

    def _would_lose(self, day: Checked) -> bool:
        if self._batch.replace or day.number not in self._held:
            return False
        place = self._connection, self._host, day.number
        origin = receipts.load_origin(*place)
        # The same ledger with no less evidence knows best, whatever has become of its entries.
        if origin.sender and origin.sender == self._batch.sender and origin.records <= day.posted.records:
            return False
        held = marks_of(partitions.day_entries(*place), partitions.day_usage(*place))
        return not held <= marks_of(self._entries(day), day.usage)

    def _entries(self, day: Checked) -> Iterator[list[Entry]]:
        earlier = receipts.load_parts(self._connection, self._host, day.posted.part)
        return whole_day(day, chain(earlier, [day.entries]))

    def _replace(self, day: Checked) -> None:
        span = self._host, day.number * DAY, (day.number + 1) * DAY
        self._stored.entries += self._writer.replace(
            *span, self._entries(day), day.usage, digest=day.posted.digest, received=True
        )
        self._stored.days += 1
        origin = receipts.Origin(self._batch.sender, day.posted.records)
        receipts.save_origin(self._connection, self._host, day.number, origin)
        if day.posted.part:
            receipts.drop_parts(self._connection, self._host)


def _differs(offered: str, held: str | None) -> bool:
    return not offered or offered != held


def _version(day: Checked) -> str:
    return f"{day.posted.day} {day.posted.digest}"
