"""The flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from rtk_ledger.errors import BadInput

if TYPE_CHECKING:
    from rtk_ledger.sources.base import Home

Command = Callable[..., None]

Db = Annotated[str | None, Option(metavar="PATH|URL", help="The ledger: a file or a PostgreSQL URL.")]
Tz = Annotated[str | None, Option(metavar="ZONE", help="The time zone of days and weeks.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The tiktoken encoding of a new ledger.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write to this file.")]
Format = Annotated[Literal["text", "json"], Option("--format", help="How to print it.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]

_SETTINGS: dict[str, Any] = {"db": Db, "tz": Tz, "encoding": Encoding}
_FILTERS: dict[str, Any] = {
    name: Annotated[str | None, Option(f"--{name}", metavar=kind, help=text)]
    for name, kind, text in [
        ("since", "DATE", "The first day, as YYYY-MM-DD."),
        ("until", "DATE", "The last day, included."),
        ("agent", "NAME", "Only this agent."),
        ("host", "NAME", "Only this host."),
        ("project", "DIR", "Only this project."),
        ("family", "NAME", "Only this command family, such as 'git status'."),
        ("outcome", "NAME", "Only this outcome, such as fail_open."),
        ("evidence", "NAME", "Only this kind of evidence, such as measured."),
        ("cause", "NAME", "Only faults with this cause, such as timeout."),
        ("regression", "KIND", "Only regressions: any, or one kind."),
        ("model", "NAME", "Only output that this model read."),
    ]
}

# Settings given before the command's name.
early_flags: dict[str, str | None] = {}


def home_of(folder: Path | None) -> "Home":
    """Return the home that `--home` names, or the user's own."""
    from rtk_ledger.sources.base import Home

    if folder is None:
        return Home.own()
    if not (folder := folder.expanduser()).is_dir():
        raise BadInput(f"--home {folder} is not a folder.")
    return Home(folder.absolute())


def with_settings(command: Command) -> Command:
    """Give the command the settings' flags, and pass it their result as `settings`."""

    def settings(flags: dict[str, str | None]) -> object:
        from rtk_ledger.settings import load_settings

        return load_settings(**{name: value or early_flags.get(name) for name, value in flags.items()})

    return _expand(command, "settings", _SETTINGS, settings)


def with_filter(command: Command) -> Command:
    """Give the command the filters' flags, and pass it their result as `where`."""

    def where(flags: dict[str, str | None]) -> object:
        from rtk_ledger.queries.filter import Filter

        return Filter.parse(flags)

    return _expand(command, "where", _FILTERS, where)


def _expand(command: Command, target: str, flags: dict[str, Any], build: Callable[[Any], object]) -> Command:
    @functools.wraps(command)
    def expanded(**given: Any) -> None:
        built = build({name: given.pop(name) for name in flags})
        command(**given, **{target: built})

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command).parameters
    parameters = [each.replace(kind=keyword) for name, each in own.items() if name != target]
    parameters += [inspect.Parameter(name, keyword, default=None, annotation=flags[name]) for name in flags]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded
