"""Splits a shell command line into the simple commands that it runs."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter_bash
from msgspec import Struct
from tree_sitter import Language, Node, Parser

from rtk_ledger.text.redact import MAX_COMMAND_CHARS

_PLAIN = re.compile(r"[\w./:@%+,*~^-]+(?: [\w./:@%+,*~^=-]+)*")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_STDOUT_REDIRECT = re.compile(rb"(?:1|&)?>(?!&)")
_LOOPS = frozenset({"for_statement", "c_style_for_statement", "while_statement"})
_GROUPS = _LOOPS | {"subshell", "compound_statement", "if_statement", "case_statement"}
_SKIPPED = frozenset({"comment", "function_definition", "variable_assignment", "heredoc_body"})
# The grammar's error recovery is quadratic, and no real command nests this deep.
_MAX_OPENERS = 400
# So is a long pipeline. One call can hold several commands, each as long as masking allows.
_MAX_PARSED_CHARS = 4 * MAX_COMMAND_CHARS


class Step(Struct, gc=False):
    """One simple command."""

    words: tuple[str, ...]
    text: str  # the whole pipeline that it is part of
    assignments: tuple[str, ...] = ()
    directory: str | None = ""  # where earlier `cd`s lead from the start; None when they are not literal
    diverted: bool = False  # its output goes to a pipe or a file
    fed: bool = False  # it reads from a pipe
    repeated: bool = False  # it is inside a loop


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def syntax_tree(source: bytes) -> Node:
    return Parser(_language()).parse(source).root_node


def steps(command: str) -> tuple[Step, ...]:
    """Return the command's steps in order. Commands inside substitutions are not among them."""
    return _steps(command[:_MAX_PARSED_CHARS])


@lru_cache(maxsize=4096)
def _steps(command: str) -> tuple[Step, ...]:
    if _PLAIN.fullmatch(command) or sum(map(command.count, "([{`")) > _MAX_OPENERS:
        return (Step(tuple(command.split()), command),)
    source = command.encode()
    found: list[Step] = []
    directory: str | None = ""
    groups: list[tuple[int, str | None, str]] = []
    latest = pipeline = pipeline_byte = 0  # where the latest command or group, and its pipeline, began
    fed = False
    # The grammar nests `a && b 2>&1 | c` as if the pipe took both commands, so only the order is trusted.
    for node, entering in _in_order(syntax_tree(source)):
        kind = node.type
        if kind in _GROUPS and entering:
            groups.append((len(found), directory, kind))
        elif kind in _GROUPS:
            latest, outer, _ = groups.pop()
            directory = outer if kind == "subshell" else directory
        elif kind == "command":
            latest = len(found)
            if not fed:
                pipeline, pipeline_byte = latest, node.start_byte
            step = _step(node, directory, fed, bool(groups) and any(group[2] in _LOOPS for group in groups))
            found.append(step)
            fed = False
            if step.words[:1] in (("cd",), ("pushd",), ("popd",)):
                directory = _after_cd(directory, step.words)
        elif kind != "file_redirect" or _STDOUT_REDIRECT.match(node.text or b""):
            fed = kind != "file_redirect"
            for step in found[latest:]:
                step.diverted = True
        if kind in ("command", "file_redirect"):
            text = source[pipeline_byte : node.end_byte].decode(errors="replace")
            for step in found[pipeline:]:
                step.text = text
    return tuple(found)


def unquoted(node: Node) -> str:
    """Return a word as the program would receive it, with expansions left as written."""
    text = (node.text or b"").decode(errors="replace")
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "string":
        return re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
    if node.type in ("concatenation", "command_name"):
        return "".join(map(unquoted, node.children))
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def _in_order(root: Node) -> Iterator[tuple[Node, bool]]:
    """Yield commands, pipes and redirections, and groups both as they open and as they close."""
    stack = [(root, True)]
    while stack:
        node, entering = stack.pop()
        kind = node.type
        if not entering or kind in ("command", "file_redirect", "|", "|&"):
            yield node, entering
        elif kind not in _SKIPPED and not kind.endswith("substitution"):
            if kind in _GROUPS:
                yield node, True
                stack.append((node, False))
            stack += [(child, True) for child in reversed(node.children)]


def _step(node: Node, directory: str | None, fed: bool, repeated: bool) -> Step:
    if _PLAIN.fullmatch(text := (node.text or b"").decode(errors="replace")):
        return Step(tuple(text.split()), "", (), directory, fed=fed, repeated=repeated)
    words: list[str] = []
    assignments: list[str] = []
    for child in node.children:
        if child.type == "variable_assignment":
            assignments.append("".join(map(unquoted, child.children)))
        elif not child.type.endswith("_redirect"):
            words.append(unquoted(child))
    return Step(tuple(words), "", tuple(assignments), directory, fed=fed, repeated=repeated)


def _after_cd(directory: str | None, words: tuple[str, ...]) -> str | None:
    if len(words) != 2 or re.search(r"[$`*?]|^[~-]", words[1]):
        return None
    if words[1].startswith("/"):
        return words[1]
    return None if directory is None else posixpath.join(directory, words[1])


def resolve(start: str, step: Step) -> str:
    """Return the directory that a step ran in, or "" when it cannot be known."""
    if step.directory is None or not (start or step.directory.startswith("/")):
        return ""
    return posixpath.normpath(posixpath.join(start, step.directory)) if step.directory else start
