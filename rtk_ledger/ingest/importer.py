"""One import: finds what changed, reads it, stores it, and derives the entries."""

import gc
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from rtk_ledger.ingest.discovery import Found, discover, look_at
from rtk_ledger.ingest.hosts import HostChange
from rtk_ledger.ingest.reading import Piece, Reader
from rtk_ledger.ingest.refresh import Progress, refresh, silently
from rtk_ledger.ingest.reuniting import reunite
from rtk_ledger.ingest.writer import Labels, store_evidence
from rtk_ledger.sources import rtk_gain, rtk_history
from rtk_ledger.sources.base import Home, Reading
from rtk_ledger.store import renaming
from rtk_ledger.store.fact_forms import pack
from rtk_ledger.store.files import FileState, drop_states, load_states, save_states, take_over
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.redact import storable
from rtk_ledger.text.tokens import Tokenizer

_RECORDS_A_COMMIT = 30_000
_SQLITE_MAGIC = b"SQLite format 3\0"


@dataclass
class Imported:
    files: Counter[str] = field(default_factory=Counter)  # found, by the source's title
    read: Counter[str] = field(default_factory=Counter)
    new: Counter[str] = field(default_factory=Counter)  # by kind of evidence
    problems: list[str] = field(default_factory=list)
    advice: str = ""


class Importer:
    def __init__(
        self,
        ledger: Ledger,
        labels: Labels,
        progress: Progress = silently,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        self._ledger = ledger
        self._labels = labels
        self._progress = progress
        self._tokenizer = (
            tokenizer if tokenizer and tokenizer.name == ledger.encoding else Tokenizer(ledger.encoding)
        )
        self._hosts = HostChange()
        self.result = Imported()

    def home(self, home: Home) -> Imported:
        files = list(discover(home, self.result.problems))
        if self._labels.host_given:
            with self._ledger.peek() as connection:
                found = {storable(str(each.path)) for each in files}
                self._hosts.renamable = renaming.hosts_within(connection, self._labels.host, home.path, found)
        return self._files(files, home)

    def file(self, path: Path) -> Imported:
        """Import one history.db, or saved `rtk gain` output."""
        try:
            with path.open("rb") as file:
                if not (path.is_file() and file.peek().startswith(_SQLITE_MAGIC)):
                    return self.gain(file, str(path))
        except OSError as error:
            self.result.problems.append(f"{path}: {error.strerror or error}")
            return self.result
        self._hosts.without_logs = True
        return self._files([look_at(rtk_history.SOURCE, path.absolute())], Home(path.parent))

    def gain(self, file: BinaryIO, name: str) -> Imported:
        data = file.read(rtk_gain.MAX_BYTES + 1)
        try:
            if data.startswith(_SQLITE_MAGIC):
                raise ValueError("a history.db cannot be read from a pipe; give its path")
            claims = rtk_gain.parse_gain(data)
        except ValueError as error:
            self.result.problems.append(f"{name}: {error}")
            return self.result
        for claim in claims:
            claim.label = self._labels.agent
        with self._ledger.write() as connection:
            packed = [pack(claim, self._labels.host) for claim in claims]
            self.result.new += store_evidence(connection, self._labels, packed)
        self.result.files["rtk gain output"] += 1
        self.result.read["rtk gain output"] += 1
        refresh(self._ledger, self._progress)
        return self.result

    def _files(self, files: list[Found], home: Home) -> Imported:
        with self._ledger.peek() as connection:
            held = load_states(connection, self._labels.host)
        self.result.files.update(found.source.title for found in files)
        due, undrained = [], []
        for found in files:
            name = storable(str(found.path))
            if state := self._due(found, held.get(name) or FileState(name)):
                due.append((found, state))
            elif found.source.stored:
                undrained.append((found, held[name]))
        self._drain(undrained, home)
        reader = Reader(
            [(found, state.cursor) for found, state in due], home, self._labels.host, self._tokenizer
        )
        # Records hold no cycles, and the collector would walk every batch many times.
        gc.disable()
        try:
            self._store(due, reader.pieces(), home)
            reunite(self._ledger)
            refresh(self._ledger, self._progress)
        finally:
            gc.enable()
        self.result.advice = f"{self._hosts.advice} {self._tokenizer.fix * self._tokenizer.gave_up}".strip()
        return self.result

    def _due(self, found: Found, state: FileState) -> FileState | None:
        """Return the state to read the file from, or None if it holds nothing new."""
        label = (self._labels.agent or state.label) if found.source is rtk_history.SOURCE else ""
        countable = state.estimated and self._tokenizer.exact
        movable = state.elsewhere and self._labels.host_given and not self._hosts.without_logs
        if (state.version, state.label) != (found.source.version, label) or countable or movable:
            return FileState(state.path, version=found.source.version, label=label)
        return state if state.fingerprint != found.fingerprint else None

    def _store(self, due: list[tuple[Found, FileState]], pieces: Iterable[Piece], home: Home) -> None:
        total, finished = sum(found.size for found, _ in due) or 1, 0
        waiting: list[Piece] = []
        records = 0
        for piece in pieces:
            found = due[piece.file][0]
            if waiting and due[waiting[0].file][1].label != due[piece.file][1].label:
                self._commit(due, waiting, home)
            waiting.append(piece)
            records += len(piece.facts) + len(piece.rows)
            if records >= _RECORDS_A_COMMIT:
                self._commit(due, waiting, home)
                records = 0
            self._progress(f"Reading {found.source.title}", (finished + piece.done * found.size) / total)
            finished += found.size * piece.last
        if waiting:
            self._commit(due, waiting, home)

    def _commit(self, due: list[tuple[Found, FileState]], pieces: list[Piece], home: Home) -> None:
        """Evidence and cursors go in together, so an import that dies at any point loses and doubles nothing."""
        labels = replace(self._labels, agent=due[pieces[0].file][1].label)
        with self._ledger.write() as connection:
            facts = [fact for piece in pieces for fact in piece.facts]
            rows = [row for piece in pieces for row in piece.rows]
            labels, elsewhere = self._hosts.settle(connection, labels, facts, rows)
            self.result.new += store_evidence(connection, labels, facts, rows)
            for piece in pieces:
                found, state = due[piece.file]
                due[piece.file] = found, _after(piece, found, state, elsewhere)
            states = [due[file][1] for file in dict.fromkeys(piece.file for piece in pieces)]
            save_states(connection, labels.host, states)
            if labels.host_given:
                take_over(connection, labels.host, states)
        self._finish([(due[piece.file], piece) for piece in pieces if piece.last], home)
        pieces.clear()

    def _finish(self, finished: list[tuple[tuple[Found, FileState], Piece]], home: Home) -> None:
        for (found, state), piece in finished:
            self.result.problems += [f"{state.path}: {problem}" for problem in piece.problems]
            self.result.read[found.source.title] += not piece.failed
        self._drain([file for file, piece in finished if not piece.failed], home)

    def _drain(self, stored: list[tuple[Found, FileState]], home: Home) -> None:
        drained = []
        for found, state in stored:
            if found.source.stored:
                found.source.stored(Reading(found.path, home, self._tokenizer, state.cursor))
                drained += [] if found.path.exists() else [state.path]
        if drained:
            with self._ledger.write() as connection:
                drop_states(connection, self._labels.host, drained)


def _after(piece: Piece, found: Found, state: FileState, elsewhere: bool) -> FileState:
    """Return a file's state once this piece of it is stored."""
    estimated = state.estimated or (piece.estimated and found.source.counts_tokens)
    state = state._replace(estimated=int(estimated), elsewhere=int(state.elsewhere or elsewhere))
    if piece.failed:
        return state._replace(fingerprint="")
    return state._replace(cursor=piece.cursor, fingerprint=found.fingerprint * piece.last)
