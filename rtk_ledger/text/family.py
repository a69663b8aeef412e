"""Sees through wrappers to the program that a command runs, and names its family."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from rtk_ledger.text.shell import Step, steps

OTHER = "other"


def _options(table: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(flags.split()) for names, flags in table.items() for name in names.split(",")}


# Programs that only start another, each with its options that take a value.
_WRAPPERS = _options(
    {
        "time,nohup,command,exec,builtin,noglob,stdbuf,caffeinate,bundle exec,pipenv run,hatch run": "",
        "pnpm exec,pnpm dlx,npm exec,yarn dlx,poetry run,pdm run,pipx run": "",
        "sudo,doas": "-u -g",
        "env": "-u -C",
        "nice": "-n",
        "timeout": "-s -k --signal --kill-after",
        "npx,bunx": "-p --package",
        "uv run,uvx": "--with --python -p --project --directory --extra --group --package --from --env-file",
        "rtk-ledger run": "--agent",
    }
)
# Programs whose first operand says what they do.
_WITH_SUBCOMMAND = _options(
    {
        "git": "-C -c --git-dir --work-tree",
        "cargo,go": "-C -Z --manifest-path --color",
        "npm,pnpm,yarn,bun": "-C --prefix --dir --cwd --filter -F -w --workspace",
        "docker,podman": "-H --host --context -c",
        "kubectl,oc,helm": "-n --namespace --context --kubeconfig",
        "gh,glab": "-R --repo",
        "aws,gcloud,az": "--profile --region --project --output",
        "pip,uv,poetry,ruff,dotnet,deno,terraform,systemctl,apt,brew,composer,rtk,rtk-ledger": "",
    }
)
_ALIASES = {"egrep": "grep", "fgrep": "grep", "py.test": "pytest", "py": "python"}
_RTK_OWN_VERBS = frozenset({"recall", "gain", "init", "config", "discover", "rewrite", "hook", "verify"})
_RTK_RUNNERS = frozenset({"err", "test", "summary"})
_RTK_BYPASSES = frozenset({"bypass", "proxy", "run"})
# Steps that print nothing worth naming a call after.
_QUIET = frozenset({"cd", "pushd", "popd", ":", "true", "set", "source", ".", "sleep", "echo", "printf", ""})
_VERSIONED = re.compile(r"(python|pip)[\d.]+")
_PROGRAM = re.compile(r"[\w.+:\[-]{1,40}")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9-]{0,23}")
_NOT_A_PROGRAM = re.compile(r"-|\w+=|[\d.]+[smhd]?$")


class Invocation(Struct, frozen=True, gc=False):
    """What a step really runs."""

    words: tuple[str, ...]  # from the program on, with the program's folder removed
    family: str
    through_rtk: bool = False
    bypassed: bool = False

    @property
    def quiet(self) -> bool:
        return not self.words or self.words[0] in _QUIET


def invocation(words: Sequence[str], assignments: Sequence[str] = ()) -> Invocation:
    through_rtk = False
    bypassed = "RTK_DISABLED=1" in assignments
    at = 0
    while at < len(words):
        program = _program(words[at])
        following = words[at + 1] if at + 1 < len(words) else ""
        if program == "rtk" and (verb := _operand(words, at + 1, frozenset())) < len(words):
            if words[verb] in _RTK_OWN_VERBS:
                break
            through_rtk = True
            bypassed = bypassed or words[verb] in _RTK_BYPASSES
            if words[verb] == "read":
                reader = _reader(words[verb:])
                return Invocation((reader, *words[verb + 1 :]), reader, True)
            wraps = words[verb] in _RTK_BYPASSES or words[verb] in _RTK_RUNNERS
            inner = _operand(words, verb + 1, frozenset()) if wraps else verb
        elif program == "python" and following == "-m":
            inner = at + 2
        elif (pair := f"{program} {following}") in _WRAPPERS:
            inner = _operand(words, at + 2, _WRAPPERS[pair])
        elif program in _WRAPPERS and (program, following) != ("command", "-v"):
            inner = _operand(words, at + 1, _WRAPPERS[program])
            bypassed = bypassed or "RTK_DISABLED=1" in words[at:inner]
        else:
            break
        if inner >= len(words):
            break
        at = inner
    if at >= len(words):
        return Invocation((), OTHER)
    found = (_program(words[at]), *words[at + 1 :])
    return Invocation(found, _family(found), through_rtk, bypassed)


_cached_invocation = lru_cache(maxsize=8192)(invocation)


def step_invocation(step: Step) -> Invocation:
    return _cached_invocation(step.words, step.assignments)


def command_family(command: str) -> str:
    """Return the family of the first step that does the command's real work."""
    found = [step_invocation(step) for step in steps(command)]
    working = [each for each in found if not each.quiet] or found[-1:]
    return working[0].family if working else OTHER


def uses_rtk(command: str) -> bool:
    return "rtk" in command and any(step_invocation(step).through_rtk for step in steps(command))


def short_flags(words: Sequence[str]) -> str:
    """Return the letters of all one-dash options."""
    return "".join([word[1:] for word in words[1:] if word[:1] == "-" and word[1:2] != "-"])


@lru_cache(maxsize=1024)
def _program(word: str) -> str:
    name = word.rpartition("/")[2].removesuffix(".exe")
    if versioned := _VERSIONED.fullmatch(name):
        return versioned[1]
    return _ALIASES.get(name, name)


def _operand(words: Sequence[str], at: int, takes_value: frozenset[str]) -> int:
    """Return the place of the next word that is no option, assignment or duration."""
    while at < len(words) and (words[at][:1] == "+" or _NOT_A_PROGRAM.match(words[at])):
        at += 2 if words[at] in takes_value else 1
    return at


def _reader(words: Sequence[str]) -> str:
    if "--tail-lines" in words:
        return "tail"
    return "head" if "--head-lines" in words or "--max-lines" in words else "cat"


def _family(words: tuple[str, ...]) -> str:
    program = words[0]
    if program in ("bash", "sh", "zsh") and len(words) > 2 and words[1] in ("-c", "-lc"):
        return command_family(words[2])
    if program in _WITH_SUBCOMMAND:
        at = _operand(words, 1, _WITH_SUBCOMMAND[program])
        if at < len(words) and _SUBCOMMAND.fullmatch(words[at]):
            return f"{program} {words[at]}"
    return program if _PROGRAM.fullmatch(program) else OTHER
