"""The programs, subcommands and options that only read. Whatever is missing here never runs."""

from msgspec import Struct


class Rule(Struct, frozen=True):
    letters: str = ""  # one-letter options without a value, which may be run together
    switches: str = ""  # other options without a value, or with an optional `=value`
    valued: str = ""  # options that take a value
    counts: bool = False  # `-5` is an option
    operands: bool = True  # False where an operand would name something to create


_SEARCH_SWITCHES = (
    "--ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches --line-number "
    "--files-without-match --with-filename --no-filename --only-matching --fixed-strings --color --text"
)
_SEARCH_VALUED = "-e -m -A -B -C --regexp --max-count --after-context --before-context --context"
_ENDS = Rule("qv", "--quiet --verbose", "-n -c --lines --bytes", counts=True)
_DIFF_SWITCHES = (
    "--stat --shortstat --numstat --summary --name-only --name-status --patch --no-patch --raw --color "
    "--no-color --word-diff --ignore-all-space --ignore-space-change --find-renames --no-renames "
    "--no-ext-diff --no-textconv --diff-filter --unified --relative --minimal --patience --histogram"
)
_HISTORY = Rule(
    "psuwbMi",
    f"{_DIFF_SWITCHES} --oneline --graph --decorate --no-decorate --all --branches --tags --remotes "
    "--reverse --merges --no-merges --first-parent --follow --abbrev-commit --pretty --format --left-right",
    "-n -U -S -G --max-count --skip --since --until --after --before --author --committer --grep --date",
    counts=True,
)

RULES = {
    "ls": Rule(
        "1aAlhtrSRdFpisnogGcuUXv",
        "--all --almost-all --human-readable --reverse --recursive --directory --classify --color "
        "--group-directories-first --full-time",
        "--sort --time-style",
    ),
    # Not -o, and not -R, which writes an index into every folder.
    "tree": Rule("adfFishpC", "--dirsfirst --noreport --gitignore --prune", "-L -I -P"),
    "cat": Rule("nbsAETv", "--number"),
    "head": _ENDS,
    "tail": _ENDS,
    "wc": Rule("lwcmL", "--lines --words --bytes --chars"),
    # Not -z: rtk 0.x hands grep's options to rg, where it starts decompressors.
    # Not -R, which unlike -r reads the named pipes and devices that it comes upon.
    "grep": Rule(
        "EFGPivwxclLnhHoqsrIab",
        f"{_SEARCH_SWITCHES} --recursive --extended-regexp --perl-regexp --no-messages",
        f"{_SEARCH_VALUED} --include --exclude --exclude-dir",
        counts=True,
    ),
    "rg": Rule(
        "FPiSsvwxclnNHIoqauU",
        f"{_SEARCH_SWITCHES} --smart-case --case-sensitive --hidden --no-ignore --files --heading "
        "--no-heading --no-line-number --column --multiline --count-matches",
        f"{_SEARCH_VALUED} -g -t -T -M --glob --iglob --type --type-not --max-depth --max-columns --sort",
    ),
    "find": Rule(
        switches="-print -print0 -prune -empty -not -o -or -a -and -depth -xdev -L -P -H -executable",
        valued="-name -iname -path -ipath -regex -iregex -type -maxdepth -mindepth -size -newer -mtime -mmin",
    ),
    "diff": Rule("uqrwbBiNy", "--brief --recursive --unified --color", "-U"),
    "du": Rule("shackmx", "--summarize --human-readable --apparent-size", "-d --max-depth"),
    "df": Rule("hkiTP", "--human-readable"),
    "stat": Rule("L", valued="-c --format"),
    "jq": Rule("rcSse", "--raw-output --compact-output --sort-keys --slurp"),
    "sort": Rule("nrufhVb", "--reverse --unique --numeric-sort", "-k -t"),
    "uniq": Rule("cdui", "--count", operands=False),
    "cut": Rule("s", valued="-d -f -c"),
    "git status": Rule("sbu", "--short --branch --porcelain --long --ignored --untracked-files -uno -uall"),
    "git diff": Rule("psuwbMR", f"{_DIFF_SWITCHES} --cached --staged --merge-base --check", "-U"),
    "git log": _HISTORY,
    "git show": _HISTORY,
    "git branch": Rule(
        "arv",
        "--all --remotes --verbose --list --show-current --merged --no-merged --contains --no-color",
        operands=False,
    ),
    "git ls-files": Rule("comd", "--cached --others --modified --deleted --exclude-standard"),
    "git stash list": Rule(operands=False),
    "git worktree list": Rule(switches="--porcelain", operands=False),
}

# What rtk turns cat, head and tail into.
RTK_READ = Rule("n", valued="--head-lines --tail-lines --max-lines")
# Steps that may stand between the pipelines of a command. They are never run.
INERT = frozenset({"echo", "pwd", "true"})
