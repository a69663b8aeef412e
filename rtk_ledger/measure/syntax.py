"""Reads a command line as pipelines of literal words, and refuses whatever would need a shell."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from tree_sitter import Node

from rtk_ledger.measure.skipped import Skipped
from rtk_ledger.text.redact import MASK, MAX_COMMAND_CHARS, redact
from rtk_ledger.text.shell import syntax_tree, unquoted

MAX_GLOB_MATCHES = 2000
_MAX_OPENERS = 100

_SEPARATORS = frozenset({"&&", "||", ";", "comment"})
_LITERALS = frozenset(
    {"command_name", "concatenation", "word", "number", "raw_string", "string", "string_content", '"'}
)
# A part of the node's type, and what to call it.
_SYNTAX_NAMES = {
    "redirect": "a redirection",
    "|&": "a redirection",
    "substitution": "a substitution",
    "expansion": "a variable",
    "assignment": "an assignment",
    "declaration": "an assignment",
    "&": "a background job",
}
_ESCAPED = re.compile(r"\\.", re.DOTALL)
_OTHER_EXPANSION = re.compile(r"(?:^|=)~|\[|\{.*(?:,|\.\.).*\}")


class Word(Struct, frozen=True):
    text: str
    pattern: str = ""  # set when the shell would expand it to file names


class Pipeline(Struct, frozen=True):
    text: str
    stages: tuple[tuple[Word, ...], ...]


def pipelines(command: str) -> list[Pipeline]:
    """Return the pipelines in order. Raises Skipped unless `&&`, `||` and `;` are all that join them."""
    if len(command) > MAX_COMMAND_CHARS or sum(map(command.count, "([{`")) > _MAX_OPENERS:
        raise Skipped("it is too long to check")
    if MASK in command or "\ufffd" in command or redact(command) != command:
        raise Skipped("it holds a secret or another part that the ledger masks")
    root = syntax_tree(command.encode())
    if root.has_error:
        raise Skipped("it is not valid shell syntax")
    return [
        Pipeline((node.text or b"").decode(), tuple(map(_words, _commands(node))))
        for node in _statements(root)
    ]


def expand(words: tuple[Word, ...], directory: str) -> list[str]:
    """Return the arguments that a shell would pass. A pattern with no match stays as it is."""
    arguments: list[str] = []
    for word in words:
        found = glob.iglob(word.pattern, root_dir=directory) if word.pattern else iter(())
        names = sorted(islice(found, MAX_GLOB_MATCHES + 1), key=os.fsencode)
        if len(names) > MAX_GLOB_MATCHES:
            raise Skipped(f"{word.text} matches more than {MAX_GLOB_MATCHES} files")
        arguments += names or [word.text]
    return arguments


def _statements(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in ("program", "list"):
            pending += reversed(node.children)
        elif node.type not in _SEPARATORS:
            yield node


def _commands(node: Node) -> Iterator[Node]:
    for child in node.children if node.type == "pipeline" else [node]:
        if child.type == "command":
            yield child
        elif child.type != "|":
            raise _needs_shell(child)


def _words(command: Node) -> tuple[Word, ...]:
    return tuple(map(_word, command.children))


def _word(node: Node) -> Word:
    _require_literal(node)
    parts = node.children if node.type == "concatenation" else [node]
    bare = "".join(
        _ESCAPED.sub("_", (part.text or b"").decode()) if part.type == "word" else "_" for part in parts
    )
    if _OTHER_EXPANSION.search(bare):
        raise Skipped("it has a ~, [ ] or { } that the shell would expand")
    if "*" not in bare and "?" not in bare:
        return Word(unquoted(node))
    return Word(unquoted(node), "".join(map(_as_pattern, parts)))


def _as_pattern(part: Node) -> str:
    if part.type != "word":
        return glob.escape(unquoted(part))
    return _ESCAPED.sub(lambda match: glob.escape(match[0][1]), (part.text or b"").decode())


def _require_literal(node: Node) -> None:
    # A dollar sign that ends a quoted pattern, as in "end$", expands nothing.
    lone_dollar = node.type == "$" and node.parent is not None and node.parent.type == "string"
    if node.type not in _LITERALS and not lone_dollar:
        raise _needs_shell(node)
    for child in node.children:
        _require_literal(child)


def _needs_shell(node: Node) -> Skipped:
    known = (name for part, name in _SYNTAX_NAMES.items() if part in node.type)
    return Skipped(f"it has {next(known, 'shell syntax beyond plain commands and pipes')}")
