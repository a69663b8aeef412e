"""Plays the sample team's sessions, writing down what their logs and rtk's history would have held."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from rtk_ledger.accounting.limits import limit_of
from rtk_ledger.demo.cast import HABITS, SEATS, WORDS, Habit, Seat
from rtk_ledger.ingest.refresh import refresh
from rtk_ledger.ingest.writer import Labels, store_evidence
from rtk_ledger.records import HOUR, SECOND, Call, Fact, Listing, Measurement, Output, RtkRow, Turn
from rtk_ledger.settings import Settings, Surface
from rtk_ledger.store.fact_forms import pack
from rtk_ledger.store.ledger import Ledger
from rtk_ledger.text.times import day_start, to_micros

DAYS = 90
_GEMINI_NOTICE = 74


@contextmanager
def sample_ledger(zone: ZoneInfo) -> Iterator[Settings]:
    """Yield the settings of a temporary ledger. None of the user's own settings but the zone apply to it."""
    with TemporaryDirectory(prefix="rtk-ledger-demo-") as folder:
        surfaces = [Surface(host=seat.host, agent=seat.agent) for seat in SEATS if seat.idle]
        settings = Settings.model_construct(db=str(Path(folder, "sample.db")), tz=zone.key, surfaces=surfaces)
        with Ledger(settings.db, zone) as ledger:
            fill(ledger, datetime.now(zone))
        yield settings


def fill(ledger: Ledger, now: datetime, days: int = DAYS) -> None:
    random = Random(7)
    for seat in SEATS:
        facts: list[Fact] = []
        rows: list[RtkRow] = []
        for ago, start_us in _starts(seat, now, days, random):
            session = _Session(seat, ago, start_us, random, facts, rows)
            for _ in range(random.randint(6, 42)):
                if session.time_us < to_micros(now) - 120 * SECOND:
                    session.run(random.choices(HABITS, [habit.weight for habit in HABITS])[0])
            session.respond()
        with ledger.write() as connection:
            store_evidence(connection, Labels(seat.host), [pack(fact, seat.host) for fact in facts], rows)
    refresh(ledger)


def _starts(seat: Seat, now: datetime, days: int, random: Random) -> Iterator[tuple[int, int]]:
    for ago in range(days):
        day = now.date() - timedelta(ago)
        busy = seat.sessions * (0.3 if day.weekday() >= 5 else 1) * (1.25 - ago / DAYS / 2)
        for _ in range(int(busy * random.uniform(0.7, 1.3) + random.random()) * (ago not in seat.idle)):
            start_us = day_start(day, now.tzinfo or UTC) + int(random.uniform(8, 19) * HOUR)
            if start_us < to_micros(now):
                yield ago, start_us


class _Session:
    def __init__(
        self, seat: Seat, ago: int, start_us: int, random: Random, facts: list[Fact], rows: list[RtkRow]
    ) -> None:
        self._seat, self._ago, self._random, self._facts, self._rows = seat, ago, random, facts, rows
        self._id, self._project = self._key(), random.choice(seat.projects)
        self._cached, self._fresh = 0, 16_000
        self.time_us = start_us

    def respond(self) -> None:
        """One response, which stands for a few: the sample leaves out the turns between commands."""
        self.time_us += self._random.randint(4 * SECOND, 50 * SECOND)
        written = self._random.randint(80, 900)
        turn = Turn(self._seat.agent, self._key(), self._id, self.time_us, self._project, self._seat.model)
        turn.cache_write_tokens, turn.cache_read_tokens, turn.output_tokens = (
            self._fresh,
            self._cached,
            written,
        )
        self._facts.append(turn)
        self._cached, self._fresh = self._cached + self._fresh, written + self._random.randint(200, 3000)

    def run(self, habit: Habit) -> None:
        seat, random = self._seat, self._random
        command = habit.command.format(random.choice(WORDS))
        raw = max(round(habit.raw_bytes * random.lognormvariate(-0.2, 0.65)), 1)
        if habit.kept is None:
            self._call(command, raw, habit)
        elif self._ago in seat.missing or random.random() < seat.flaky:
            call = self._call(command, raw, habit)
            call.outcome = "fail_open"
            call.cause = (
                "missing" if self._ago in seat.missing else "timeout" if random.random() < 0.7 else "crash"
            )
            call.rewrite_us = 2 * SECOND if call.cause == "timeout" else 0
        else:
            self._through_rtk(command, raw, habit, habit.kept)

    def _through_rtk(self, command: str, raw: int, habit: Habit, kept: float) -> None:
        seat, random = self._seat, self._random
        printed = raw if kept == 1 else max(round(raw * kept * random.uniform(0.8, 1.2)), 2)
        call = self._call(command, printed, habit)
        call.outcome, call.ran = "rewritten", f"rtk {command}"
        call.rewrite_us = round(random.lognormvariate(9.4, 0.4))
        verb, output = command.split()[0], call.output
        tokens = output.tokens
        if seat.agent == "gemini":
            output.bytes, output.tokens = output.bytes + _GEMINI_NOTICE, tokens + _GEMINI_NOTICE // 4
        if command.startswith("ls src"):
            output.listing = Listing(printed, raw - printed, round(raw / 3.1) - tokens)
        elif verb in ("grep", "rg"):
            output.matches, output.offers = (raw // 90 + 1,), (self._key(),)
        elif command.startswith("git log -n"):
            output.commits = 12
        if self._ago in seat.sandboxed:
            return
        legacy = int(seat.rtk_version.startswith("0."))
        tokens_in, out = -(-round(raw * habit.booked) // 4), -(-printed // 4)
        claimed = max(tokens_in - out, 0) if legacy else tokens_in - out
        text, ended_ns = command.partition(" |")[0], (call.ended_us - 5000) * 1000
        self._rows.append(
            RtkRow(ended_ns, tokens_in, out, 0, claimed, text, verb, "filter", self._project, legacy)
        )
        if command == "git branch" and seat.host == "studio":
            sizes = raw, round(raw / habit.bytes_a_token), printed, tokens
            self._facts.append(
                Measurement(call.ended_us, self._project, command, tokens_in, out, claimed, *sizes)
            )
        elif output.offers and not legacy and random.random() < 0.05:
            self._call(f"rtk recall {output.offers[0]}", raw, habit)

    def _call(self, command: str, printed: int, habit: Habit) -> Call:
        self.respond()
        seat, limit = self._seat, limit_of(self._seat.agent)
        shown = limit.received(printed)
        output = Output(
            shown, max(round(shown / habit.bytes_a_token), 1), shown, printed, cut=shown != printed
        )
        started, key = self.time_us, self._key()
        self.time_us += self._random.randint(SECOND // 10, 3 * SECOND)
        self._fresh += output.tokens
        call = Call(
            agent=seat.agent,
            key=key,
            call_id=f"call_{key}",
            session=self._id,
            thread=self._id,
            time_us=started,
            ended_us=self.time_us,
            project=self._project,
            directory=self._project,
            asked=command,
            ran=command,
            outcome="passthrough",
            output=output,
            rtk_version=seat.rtk_version,
            spilled=output.cut and bool(limit.preview),
        )
        call.reopened = call.spilled and self._random.random() < 0.3
        self._facts.append(call)
        return call

    def _key(self) -> str:
        return f"{self._random.getrandbits(48):012x}"
