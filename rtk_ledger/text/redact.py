"""Masks secrets in a command before it is stored, spooled or sent.

Standard library only, because capture uses it inside agents. Every pattern is anchored or bounded,
so time grows with the length of the command and no faster.
"""

import re
import shlex
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

MASK = "***"
MAX_COMMAND_CHARS = 4000

_QUOTED = r"""(?:\\"(?:\\[^"]|[^"\\])*+(?:\\")?|\$?"(?:\\.|[^"\\])*+"?|\$?'[^']*+'?)"""
_BARE = r"""(?:\\[^"\n]|[^\s"'\\;&|()<>])"""
# A quote at the end of a word closes a string that began before the value, and what follows is not secret.
_VALUE = rf"""(?:{_QUOTED}|{_BARE})(?:(?!\\?["'](?:[\s;&|)]|\Z)){_QUOTED}|{_BARE})*+"""
_SECRET_WORD = (
    r"(?:secret|token(?!iz|s\b|s[_-])|passw(?:or)?d|passphrase|pass(?![a-z])|pwd|cred(?:ential|s)|cookie"
    r"|auth(?!or(?!iz))|(?:api|access|private)[_-]?key|key(?![a-z])|signature|bearer|webhook|session[_-]?id"
    r"|(?<![a-z])(?:pat|pw|sig|dsn|jwt|otp|salt)(?![a-z]))"
)
_NAME = rf"(?<![\w.-])(?=[\w.-]{{0,60}}?{_SECRET_WORD})[\w.-]{{1,80}}+"
_HEADER = rf"{_NAME}:(?!//|:)[ \t]*+"
_GAP = r"(?:[ \t]|\\\n)++"
_SAME_COMMAND = r"\b(?:\\\n|[^\n;&|]){0,300}?\s"
# Programs, and their options whose names do not give away that a secret follows.
_OPTIONS = {
    "curl": "-b ",
    "mysql|mariadb|7z": "-p",
    "sshpass|login|mongo|twine": "-p ?",
    "redis-cli": "-a |(?i:auth) ",
    "sqlcmd|unzip|zip": "-P ?",
    "secret|put-parameter": "(?:--body|--value)[ =]|-b ?",
    "ldap": "-w ?",
    "openssl": "-[kK] ",
    "ssh-keygen": "-[NP] ?",
    "smbclient": r"-U ?[\w.\\/-]++%",
}

# Each rule is a cheap test for a word that it needs, then a pattern whose first group is kept.
_RULE_SOURCES = [
    (r"-----begin", r"()-----BEGIN [A-Z ]{0,40}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{0,60}-----|\Z)"),
    (r"://", r"(://[^\s/:\"']{0,200}+:)[^\s\"']{1,500}(?=@[\w\[$])"),
    (r"://", r"(://)[\w.~%+=-]{16,500}+(?=@)"),
    (r"@tcp|@unix", r"((?<![\w.-])[\w.-]{1,80}+:)[^\s\"']{1,200}(?=@(?:tcp|unix)\()"),
    (r"sqlplus", rf"(\bsqlplus{_SAME_COMMAND}\w++/)[^\s@]++"),
    (r"hooks\.slack|/webhooks/", r"(hooks\.slack\.com/\w+/|/api/webhooks/)[\w/-]+"),
    (_SECRET_WORD, rf"(\\?\"{_NAME}\\?\"\s*+:\s*+\\?\")(?:\\[^\"]|(?<!\\\\)[^\"\\])++"),
    (_SECRET_WORD, rf"([\"']{_NAME}\\?[\"'](?:\s*+:|\]\s*+=)\s*+)(?:'[^']++'|\"[^\"*]++\"|\d\w*+)"),
    (_SECRET_WORD, rf"(\"{_HEADER})(?:\\.|[^\"\\])++"),
    (_SECRET_WORD, rf"('{_HEADER})[^']++"),
    # rtk's history drops the quotes, so a header's value runs to the next flag or address.
    (
        _SECRET_WORD,
        rf"((?:-H|--header)[ =]?{_HEADER}|\s(?:authorization|cookie|x-[\w-]{{0,40}}(?:key|token)):[ \t]*+)"
        r"[^\s\"']++(?: (?!-|\w+://|[;&|])[^\s\"']++)*+",
    ),
    (
        _SECRET_WORD,
        rf"((?:passw(?:or)?d|secret|token|api[_-]?key):(?!//|:)[=-]?[ \t]*+)(?![\"'](?:\s|\Z)){_VALUE}",
    ),
    (_SECRET_WORD, rf"(\"{_NAME}=)(?:\\.|[^\"\\])++"),
    (_SECRET_WORD, rf"('{_NAME}=)[^']++"),
    (_SECRET_WORD, rf"((?<![\"']){_NAME}(?:\+?=(?!=)| = )){_VALUE}"),
    (_SECRET_WORD, rf"((?<!\S)(?=-){_NAME}(?<!-stdin)(?<!-file){_GAP})(?!-){_VALUE}"),
    (
        _SECRET_WORD,
        rf"(\b(?:set|setx|setenv|config){_GAP}(?:--?\w++ )?(?:\S{{0,200}}:)?{_NAME}{_GAP})(?!-){_VALUE}",
    ),
    (r"bearer|basic", r"(\b(?:bearer|basic)[ \t]++)(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{8,}+"),
    (r"password|identified", r"(\b(?:password|identified by) ')[^']++"),
    (
        r"curl|http|wget",
        rf"((?<!\S)(?:-[a-z]{{0,5}}u ?|-a |--(?:proxy-)?user[ =]))(?=[\"']?[^\s:\"']{{0,200}}+:(?!//)){_VALUE}",
    ),
    *(
        (names, rf"(\b(?:{names})\w*+{_SAME_COMMAND}'?(?-i:{flags}))(?:(?<='-.)[^']++|{_VALUE})")
        for names, flags in _OPTIONS.items()
    ),
    (r"-literal", rf"(--from-literal[ =][\w.-]++=){_VALUE}"),
    (
        r"login|vault|secret|htpasswd",
        rf"(\b(?:(?:vault|cargo) login|vault (?:kv put|write)|user-secrets set|htpasswd){_GAP})"
        rf"{_VALUE}(?:{_GAP}{_VALUE})*+",
    ),
    (r"pass:", r"(\bpass:)[^\s\"']++"),
    (
        r"-stdin|with-token|sudo|passwd|secret",
        rf"(\b(?:echo|printf) (?:-n |'%s' )?){_VALUE}"
        r"(?= ?\|[^|;&]{0,200}?(?:-stdin|with-token|sudo -S|passwd|secret))",
    ),
    (r"<<<", rf"(<<< ?){_VALUE}"),
]
_KEY_SHAPES = (
    r"(?<![A-Za-z0-9])(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,}|whsec_\w{16,}|gh[pousr]_\w{16,}"
    r"|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{8,}|xapp-[\w-]{8,}|(?:AKIA|ASIA)[A-Z0-9]{12,}"
    r"|AIza[\w-]{30,}|ya29\.[\w.-]{16,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{20,}"
    r"|(?:gsk_|xai-|dop_v1_|shpat_|dckr_pat_|hvs\.|tskey-|rtkl_)[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}"
    r"|(?<![_-])eyJ[\w-]{8,}+\.[\w-]{4,}+(?:\.[\w-]*+)?|(?:bot)?\d{8,10}:AA[\w-]{30,})"
)
_HEREDOC = re.compile(
    r"""(?<!<)<<(?!<)-?[ \t]*+(?:'([^'\n]{1,80})'|"([^"\n]{1,80})"|\\?([A-Za-z_][\w.-]*+))"""
)
# A single-quoted word that holds single quotes, as shlex.join and careful agents write it.
_QUOTED_TWICE = re.compile(r"""'[^']*+'(?:(?:"'"|\\')'[^']*+')++""")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SUSPECT_WORDS = (
    "secret|token|pass|pw|cred|cookie|auth|key|pat|sig|dsn|jwt|otp|salt|bearer|basic|hook|session|://|<<<|wget"
    "|http|@tcp|@unix|sqlplus|vault|identified|sudo|-stdin|-literal|-begin|" + "|".join(_OPTIONS)
)
# Every hint holds one of those, and most words none. Lower-case literals search fastest, grouped by initial.
_SUSPECT = re.compile(
    "|".join(
        f"{initial}(?:{'|'.join(word[1:] for word in words)})"
        for initial, words in groupby(sorted(_SUSPECT_WORDS.split("|")), lambda word: word[0])
    )
)
_LONG_WORD = re.compile(r"[\w.-]{13}")
# On first use, since `run` starts anew for each command and most need no rule.
_compiled = cache(re.compile)


def redact(command: str) -> str:
    """Return the command with secrets masked, here-document bodies dropped and its length capped."""
    if "<<" in command:
        command = _without_heredocs(command)
    # Masking sees whole words past the cap, so that a secret is never cut into a shape that no rule knows.
    text = storable(command[: 2 * MAX_COMMAND_CHARS])
    if len(text) < len(command):
        text = text.rpartition(" ")[0] or text
    if "'" in text:
        text = _QUOTED_TWICE.sub(_masked_inside, text)
    if any(map(_hints_in, words := text.split())):
        needed = {hint for word in words for hint in _hints_in(word)}
        for hint, pattern in _RULE_SOURCES:
            if hint in needed:
                text = _compiled(pattern, re.IGNORECASE).sub(_masked, text)
        text = _compiled(_KEY_SHAPES).sub(MASK, text) if _LONG_WORD.search(text) else text
    return text if len(command) <= MAX_COMMAND_CHARS else text[:MAX_COMMAND_CHARS] + "…"


def storable(text: str) -> str:
    """Replace the characters that a database refuses."""
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


@lru_cache(maxsize=32_768)
def _hints_in(word: str) -> tuple[str, ...]:
    """Return the hints that the word holds, or the key shapes if it has one of those, or nothing.

    Commands vary far more than their words do, so each word is searched once.
    """
    lowered = word.lower()
    found = tuple(hint for hint, search in _hints() if search(lowered)) if _SUSPECT.search(lowered) else ()
    return found or (
        (_KEY_SHAPES,) if _LONG_WORD.search(word) and _compiled(_KEY_SHAPES).search(word) else ()
    )


@cache
def _hints() -> list[tuple[str, Callable[[str], object]]]:
    return [(hint, re.compile(hint).search) for hint in dict(_RULE_SOURCES)]


def _masked(match: re.Match[str]) -> str:
    return match[1] + MASK


def _masked_inside(match: re.Match[str]) -> str:
    [word] = shlex.split(match[0])
    return match[0] if (masked := redact(word)) == word else shlex.quote(masked)


def _without_heredocs(command: str) -> str:
    kept: list[str] = []
    pending: list[str] = []
    for line in command.split("\n"):
        if not pending:
            kept.append(line)
            pending = ["".join(names) for names in reversed(_HEREDOC.findall(line))]
        elif line.strip("\t\r") == pending[-1]:
            kept.append(line)
            pending.pop()
    return "\n".join(kept)
