"""Decides whose evidence is, when it is read under one host and held under another."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from rtk_ledger.ingest.writer import Labels
from rtk_ledger.records import RtkRow
from rtk_ledger.store import parted, renaming
from rtk_ledger.store.fact_forms import Packed


@dataclass
class HostChange:
    renamable: Collection[str] = ()  # hosts for which nothing was read but the home that is being read
    without_logs: bool = False
    advice: str = ""

    def settle(
        self, connection: Connection, labels: Labels, facts: Sequence[Packed], rows: Sequence[RtkRow]
    ) -> tuple[Labels, bool]:
        """Return the labels to store the evidence under, in this transaction, and whether some stays elsewhere."""
        held = renaming.held_elsewhere(connection, labels.host, facts, rows)
        others = {other for other, _ in held}
        for old in sorted(others.intersection(self.renamable)):
            renaming.rename(connection, old, labels.host)
            others.remove(old)
        if not others:
            return labels, False
        moves_rows_alone = self.without_logs and labels.host_given and rows
        if moves_rows_alone and (owner := renaming.logged_among(connection, others, rows)):
            labels = replace(labels, host_given=False)
            self.advice = (
                f"Rows that {owner} holds beside its logs stay there. --home with --host moves both."
            )
        # The rest of a call joins what was read: under the host that was named, or else where that is held.
        given, host = labels.host_given, labels.host
        parted.note(
            connection, ((old, host, at) if given else (host, old, at) for old, at in held if old in others)
        )
        return labels, not given
