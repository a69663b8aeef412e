"""The hosts and projects that must stay out of the ledger."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from rtk_ledger.store.tables import forgotten


class Forgotten(NamedTuple):
    hosts: frozenset[str]
    projects: tuple[str, ...]

    def covers(self, project: str) -> bool:
        """A project takes the folders under it along."""
        return any(
            project.startswith(name) and project[len(name) : len(name) + 1] in ("", "/", "\\")
            for name in self.projects
        )


def load_forgotten(connection: Connection) -> Forgotten:
    rules = connection.execute(select(forgotten)).all()
    hosts = frozenset(name for kind, name in rules if kind == "host")
    return Forgotten(hosts, tuple(name for kind, name in rules if kind == "project"))
