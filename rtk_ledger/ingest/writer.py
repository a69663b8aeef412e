"""Stores evidence under a host, leaving out what the user has asked to forget."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from rtk_ledger.errors import BadInput
from rtk_ledger.ingest.refresh import refresh
from rtk_ledger.records import MAX_NAME_CHARS, Fact, RtkRow
from rtk_ledger.store.fact_forms import Packed, pack
from rtk_ledger.store.facts import save_facts
from rtk_ledger.store.forgotten import load_forgotten
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.store.rows import save_rows


@dataclass(frozen=True)
class Labels:
    host: str
    host_given: bool = False  # the user named it, so evidence held under another host moves to it
    agent: str = ""  # for rows that no log claims

    def __post_init__(self) -> None:
        for name in (self.host, self.agent or "-"):
            if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_CHARS):
                raise BadInput(f"A host or agent name is 1 to {MAX_NAME_CHARS} printable characters.")


def store_evidence(
    connection: Connection, labels: Labels, facts: Sequence[Packed], rows: Sequence[RtkRow] = ()
) -> Counter[str]:
    """Return how many of each kind were new."""
    forgotten = load_forgotten(connection)
    if labels.host in forgotten.hosts:
        raise BadInput(f"The host {labels.host!r} was forgotten. `rtk-ledger forget --undo` lets it back in.")
    if forgotten.projects:
        facts = [fact for fact in facts if not forgotten.covers(fact.project)]
        rows = [row for row in rows if not forgotten.covers(row.project)]
    new = save_facts(connection, labels.host, facts, labels.host_given) if facts else Counter()
    replaced = ["host"] * labels.host_given + ["label"] * bool(labels.agent)
    for row in rows if labels.agent else ():
        row.label = labels.agent
    if rows:
        new["row"] = save_rows(connection, labels.host, rows, replaced)
    return new


def record_facts(ledger: Ledger, host: str, facts: Iterable[Fact]) -> Counter[str]:
    """Store facts that came from no file, and bring the entries up to date."""
    with ledger.write() as connection:
        new = store_evidence(connection, Labels(host), [pack(fact, host) for fact in facts])
    refresh(ledger)
    return new
