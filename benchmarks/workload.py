"""Seeded, made-up shell work: which commands run, where, when, and how much they print."""

import re
import sysconfig
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

DAYS = 90  # rtk keeps no more
SECOND = 10**9
DAY = 86_400 * SECOND


class Shape(NamedTuple):
    weight: float
    template: str  # {w} is a word, {f} a file, {d} a folder, {n} a number, {h} a hash
    raw_bytes: int  # the median
    kept: float  # the median share that rtk leaves


def _shapes(table: str) -> list[Shape]:
    rows = (line.split(None, 3) for line in table.strip().splitlines())
    return [Shape(float(weight), text, int(size), float(kept)) for weight, size, kept, text in rows]


_EVERYWHERE = _shapes("""
    90 400 0.3 git status
    30 3000 0.8 git diff
    25 1500 0.8 git diff {f}
    20 900 0.5 git log -n {n}
    10 300 1 git log --oneline -5
    12 2500 0.6 git show {h}
    15 20 1.5 git add {f}
    12 200 0.1 git commit -m {w}
    6 250 0.1 git push
    4 300 0.2 git pull
    6 40 1.4 git branch
    3 80 1 git stash
    25 200 0.9 ls
    45 150 1.2 ls {d}
    30 900 0.3 ls -la {d}
    85 1000 1 cat {f}
    75 2000 0.4 grep -rn {w} {d}
    35 500 0.7 grep -n {w} {f}
    45 2500 0.4 rg {w} {d}
    25 700 0.6 find {d} -name {w}
    12 30 0.4 wc -l {f}
    5 1500 0.6 tree {d}
    3 900 0.5 diff {f} {f}
    6 1200 0.3 gh pr view {n}
    3 2000 0.3 gh run list
    2 1500 0.4 gh issue view {n}
    7 1500 0.5 curl -s https://api.example.com/{w}/{n}
    1 900 0.5 curl -H X-Api-Key: {h} https://api.example.com/{w}
    5 900 0.3 docker ps
    4 6000 0.2 docker logs {w}
    2 1200 0.5 docker compose ps
    3 1100 0.4 kubectl get pods -n {w}
    2 7000 0.2 kubectl logs {w}-{h}
    5 2500 0.4 make {w}
    1 4000 0.4 terraform plan
    1 1500 0.5 aws s3 ls s3://{w}
    1 800 0.6 psql -c {w}
    1 600 0.8 du -sh {d}
""")
_BY_LANGUAGE = {
    "py": _shapes("""
        30 3500 0.1 pytest -q
        45 1800 0.2 pytest {f} -k {w}
        18 700 0.4 ruff check {d}
        6 80 0.6 ruff format {f}
        12 900 0.5 mypy {d}
        3 2000 0.4 pip list
        3 900 0.3 uv sync
    """),
    "rs": _shapes("""
        25 6000 0.1 cargo test
        35 2500 0.1 cargo test {w}
        25 2000 0.2 cargo build
        15 1500 0.2 cargo check
        15 3000 0.3 cargo clippy
    """),
    "ts": _shapes("""
        25 2500 0.4 npm run build
        15 3000 0.3 npm test
        30 2500 0.1 vitest run {f}
        18 1200 0.4 tsc --noEmit
        14 1500 0.3 eslint {d}
        6 200 0.5 prettier --check {f}
        5 1800 0.2 pnpm install
        3 4000 0.2 playwright test {w}
    """),
    "go": _shapes("""
        55 3000 0.1 go test ./{d}/...
        25 300 0.6 go build ./...
        12 400 0.6 go vet ./{d}
        10 2500 0.3 golangci-lint run
    """),
}


class Run(NamedTuple):
    command: str
    raw_bytes: int
    filtered_bytes: int


@cache
def corpus() -> str:
    """Python's own source, because random letters would not tokenize like real output."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    return "".join(path.read_text("utf-8") for path in paths)


@cache
def words() -> list[str]:
    return sorted(set(re.findall(r"\b[a-z][a-z_]{3,19}\b", corpus())))


class Project:
    def __init__(self, number: int) -> None:
        random = Random(number)
        self.path = f"/home/dev/{random.choice(('work', 'src', 'clients'))}/{random.choice(words())}"
        language = list(_BY_LANGUAGE)[number % len(_BY_LANGUAGE)]
        self._shapes = _EVERYWHERE + _BY_LANGUAGE[language]
        self._weights = list(accumulate(shape.weight for shape in self._shapes))
        tops = random.choices(("src", "lib", "tests", "app"), k=60)
        self.folders = [f"{top}/{random.choice(words())}" for top in tops]
        self.files = [
            f"{random.choice(self.folders)}/{word}.{language}" for word in random.sample(words(), 1500)
        ]

    def runs(self, random: Random, count: int) -> Iterator[Run]:
        for shape in random.choices(self._shapes, cum_weights=self._weights, k=count):
            command = shape.template
            if "{" in command:
                command = command.format(
                    w=random.choice(words()),
                    f=random.choice(self.files),
                    d=random.choice(self.folders),
                    n=random.randrange(1, 400),
                    h=f"{random.getrandbits(28):07x}",
                )
            raw = int(shape.raw_bytes * random.lognormvariate(0, 1.1))
            kept = shape.kept * random.lognormvariate(0, 0.35) if shape.kept != 1 else 1
            yield Run(command, raw, int(raw * kept))


@cache
def projects() -> list[Project]:
    """The busiest comes first."""
    return [Project(number) for number in range(60)]


def some_project(random: Random) -> Project:
    return random.choices(projects(), [1 / rank for rank in range(1, len(projects()) + 1)])[0]


def per_day(total: int, random: Random) -> Iterator[tuple[int, int]]:
    """Yield the start of each day up to yesterday, and its part of the total."""
    today = int(datetime.now(UTC).timestamp()) * SECOND // DAY * DAY
    reached = list(accumulate(random.uniform(0.6, 1.4) * (0.3 if day % 7 > 4 else 1) for day in range(DAYS)))
    marks = [0, *(round(total * weight / reached[-1]) for weight in reached)]
    for day in range(DAYS):
        yield today - (DAYS - day) * DAY, marks[day + 1] - marks[day]
