"""The Jinja environment of the pages and of the report."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from rtk_ledger.queries import wording
from rtk_ledger.resources import resource
from rtk_ledger.text import numbers, times

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~#]")
# Chat services read <!channel> and @everyone as calls to everybody.
_CHAT_SYNTAX = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@\N{ZERO WIDTH SPACE}"})


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split())).translate(_CHAT_SYNTAX)


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(resource("templates")),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    figures = numbers.whole, numbers.short, numbers.percent, numbers.size, numbers.dollars, numbers.counted
    templates.filters |= {
        each.__name__: each for each in (*figures, numbers.points, numbers.about, numbers.millis)
    }
    templates.filters["md"] = markdown_text
    helpers = wording.label, wording.meaning, wording.noun, times.say_day, times.say_days
    templates.globals |= {each.__name__: each for each in helpers} | {
        "wording": wording,
        "ABSENT": numbers.ABSENT,
    }
    return templates
