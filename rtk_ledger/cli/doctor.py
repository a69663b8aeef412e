"""`rtk-ledger doctor`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from rtk_ledger.cli.options import Format, home_of, with_settings
from rtk_ledger.cli.terminal import print_json, printable
from rtk_ledger.opening import open_ledger
from rtk_ledger.text.numbers import counted

if TYPE_CHECKING:
    from rtk_ledger.doctor.diagnosis import Diagnosis
    from rtk_ledger.settings import Settings


@with_settings
def command(
    settings: "Settings",
    home: Annotated[Path | None, Option(metavar="DIR", help="Check this home, not yours.")] = None,
    form: Format = "text",
) -> None:
    """Say what was found for each agent, what is broken and how to fix it. Exits with 1 if anything is."""
    from rtk_ledger.doctor.diagnosis import diagnose
    from rtk_ledger.queries.surfaces import surface_health
    from rtk_ledger.sources.base import Home
    from rtk_ledger.text.tokens import Tokenizer

    examined = home_of(home)
    if examined.path.resolve() == Path.home().resolve():
        examined = Home.own()
    with open_ledger(settings) as ledger:
        surfaces = surface_health(ledger, settings.surfaces, time.time_ns() // 1000)
    diagnosis = diagnose(examined, surfaces, Tokenizer(ledger.encoding))
    if form == "json":
        print_json(diagnosis)
    else:
        print(*map(printable, _lines(diagnosis)), sep="\n")
    raise Exit(1 if diagnosis.problems else 0)


def _lines(diagnosis: "Diagnosis") -> Iterator[str]:
    for section in diagnosis.sections:
        if section.findings:
            yield section.title
            for finding in section.findings:
                yield f"  {finding.level:<7} {finding.text}"
                yield from (f"{'':12}{line}" for line in finding.fix.splitlines())
            yield ""
    if absent := [section.title for section in diagnosis.sections if not section.findings]:
        yield f"Not found under {diagnosis.home}: {', '.join(absent)}."
    yield f"{counted(diagnosis.problems, 'problem')} to fix." if diagnosis.problems else "Nothing is broken."
