"""Checks a command against the allowlist, word by word, as its programs would receive it."""

import os
import re
from collections.abc import Sequence

from msgspec import Struct

from rtk_ledger.measure.allowlist import INERT, RULES, Rule
from rtk_ledger.measure.skipped import Skipped
from rtk_ledger.measure.syntax import Pipeline, expand, pipelines

_COUNT = re.compile(r"-\d+")
_SIGNED_AMOUNT = re.compile(r"-\d+[ckMG]?")
_RTK_PREFIX = re.compile(r"^rtk\s+")


class Proven(Struct, frozen=True):
    """A pipeline that only reads."""

    text: str
    directory: str
    stages: list[list[str]]


def prove(command: str, directory: str) -> list[Proven]:
    """Return the command's pipelines, each with its directory. Raises Skipped unless all only read."""
    proven = []
    for pipeline in pipelines(command):
        first = [word.text for word in pipeline.stages[0]]
        alone = len(pipeline.stages) == 1
        if alone and first[0] == "cd":
            if len(first) != 2 or first[1].startswith("-") or pipeline.stages[0][1].pattern:
                raise Skipped("its cd names no plain directory")
            directory = os.path.normpath(os.path.join(directory, first[1]))
        elif not (alone and first[0] in INERT):
            proven.append(_prove_pipeline(pipeline, directory))
    if not proven:
        raise Skipped("it runs nothing that rtk filters")
    return proven


def git_parts(arguments: Sequence[str], directory: str) -> tuple[str, Sequence[str]]:
    """Return the directory that git works in, and its arguments from the subcommand on."""
    rest = arguments[1:]
    while rest and rest[0] in ("-C", "--no-pager"):
        if rest[0] == "-C" and len(rest) > 1 and not rest[1].startswith("-"):
            directory, rest = os.path.join(directory, rest[1]), rest[2:]
        elif rest[0] == "--no-pager":
            rest = rest[1:]
        else:
            break
    return directory, rest


def check_arguments(name: str, rule: Rule, arguments: Sequence[str]) -> None:
    """Every word with a leading dash must be a listed option, even as a value or after `--`.

    rtk reorders arguments and drops `--`, so a word's place is no proof that it stays harmless.
    """
    value_due = False
    for word in arguments:
        if value_due:
            if word.startswith("-") and not _SIGNED_AMOUNT.fullmatch(word):
                raise Skipped(f"{name} could take the value {word} for an option")
            value_due = False
        elif word.startswith("-") and word not in ("-", "--"):
            value_due = _takes_value(name, rule, word)
        elif not rule.operands:
            raise Skipped(f"{name} with an argument may write")


def _prove_pipeline(pipeline: Pipeline, directory: str) -> Proven:
    if len(text := _RTK_PREFIX.sub("", pipeline.text)) < len(pipeline.text):
        pipeline = Pipeline(text, (pipeline.stages[0][1:], *pipeline.stages[1:]))
    # Patterns are expanded first, since a file can be named like an option.
    stages = [expand(words, directory) for words in pipeline.stages]
    for arguments in stages:
        check_arguments(*_rule(arguments))
    if not os.path.isabs(directory) or not os.path.isdir(directory):
        raise Skipped("its directory is unknown or gone")
    for word in {word for arguments in stages for word in arguments[1:]}:
        path = os.path.join(directory, word)
        if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            raise Skipped(f"{word} is a device or a pipe, and reading one can consume it")
    return Proven(pipeline.text, directory, stages)


def _rule(arguments: Sequence[str]) -> tuple[str, Rule, Sequence[str]]:
    if not arguments:
        raise Skipped("it runs nothing that rtk filters")
    program = arguments[0]
    if "/" in program:
        raise Skipped("it names its program by a path")
    words = ["git", *git_parts(arguments, "")[1]] if program == "git" else arguments
    for name, rule in RULES.items():
        length = name.count(" ") + 1
        if list(words[:length]) == name.split():
            return name, rule, words[length:]
    raise Skipped(f"{' '.join(words[:2]) if program == 'git' else program} is not on the read-only list")


def _takes_value(name: str, rule: Rule, option: str) -> bool:
    """Return whether the next word is this option's value."""
    switches, valued = rule.switches.split(), rule.valued.split()
    if option in valued:
        return True
    if option in switches or (rule.counts and _COUNT.fullmatch(option)):
        return False
    if option.startswith("--"):
        option, _, value = option.partition("=")
        if value and option in switches + valued:
            return False
    else:
        rest = option[1:].lstrip(rule.letters)
        # A value joined to its letter must hold no letter, which another parser might read as an option.
        if not rest or (f"-{rest[0]}" in valued and not any(map(str.isalpha, rest[1:]))):
            return len(rest) == 1
    raise Skipped(f"{name} {option} is not on the read-only list")
