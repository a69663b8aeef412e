"""One observed call, in the shape that the spool holds: the fields of `records.Call`, already masked."""

from ..text.redact import redact, storable
from . import spool

# The limit that every rtk integration puts on `rtk rewrite`.
REWRITE_SECONDS = 2.0


class Rewrite:
    """What became of one command. `ran` is None when that cannot be told."""

    def __init__(self, ran: str | None, outcome: str, cause: str = "", inferred: bool = False) -> None:
        self.ran = ran
        self.outcome = outcome
        self.cause = cause
        self.inferred = inferred
        self.micros = 0


class Observation:
    """A call from the moment that it is asked for. It holds unmasked text, so only `fields` leaves it."""

    def __init__(self, agent: str, asked: str, session: str = "", call_id: str = "") -> None:
        self.agent, self.asked, self.session, self.call_id = agent, asked, session, call_id
        self.time_us = self.ended_us = spool.now_us()
        self.key = spool.new_key(self.time_us)
        self.project = self.directory = ""
        self.rewrite = Rewrite(None, "passthrough", inferred=True)
        self.failed = self.background = self.opaque = False

    def end(self) -> None:
        self.ended_us = max(self.time_us, spool.now_us())

    def fields(self, output: dict[str, object]) -> dict[str, object]:
        asked, ran = redact(self.asked), self.rewrite.ran
        return {
            "agent": storable(self.agent),
            "key": f"capture/{self.key}",
            "call_id": storable(self.call_id),
            "session": storable(self.session),
            "thread": storable(self.session),
            "time_us": self.time_us,
            "ended_us": self.ended_us,
            "project": storable(self.project),
            "directory": storable(self.directory),
            "asked": asked,
            "ran": asked if ran == self.asked else ran and redact(ran),
            "outcome": self.rewrite.outcome,
            "cause": self.rewrite.cause,
            "inferred": self.rewrite.inferred,
            "rewrite_us": self.rewrite.micros,
            "output": output,
            "failed": self.failed,
            "background": self.background,
            "opaque": self.opaque,
            "captured": True,
        }

    def record(self, folder: str, received_bytes: int, shown_bytes: int, lines: int) -> str:
        """Spool the call with exact sizes and estimated tokens, and return the event's path."""
        output: dict[str, object] = {
            "bytes": received_bytes,
            "tokens": -(-received_bytes // 4),
            "shown_bytes": shown_bytes,
            "printed_bytes": shown_bytes,
            "lines": lines,
            "estimated": True,
        }
        return spool.append(folder, f"{self.key}-0", self.time_us, {"call": self.fields(output)})
