"""The stored form of each kind of fact, and which of two accounts of one fact is kept."""

from hashlib import blake2b
from typing import Any, get_args

from msgspec import Struct
from msgspec.json import Decoder, Encoder
from msgspec.structs import replace

from rtk_ledger.records import MAX_NAME_CHARS, MAX_PATH_CHARS, Call, Claim, Decision, Fact, Measurement, Turn
from rtk_ledger.text.redact import storable

DECODERS: dict[str, Decoder[Any]] = {
    "call": Decoder(Call),
    "capture": Decoder(Call),
    "decision": Decoder(Decision),
    "turn": Decoder(Turn),
    "claim": Decoder(Claim),
    "measurement": Decoder(Measurement),
}
_ENCODER = Encoder()
_USAGE = ("input_tokens", "cache_write_tokens", "cache_read_tokens", "output_tokens")
_NAME_CHARS = dict.fromkeys(("agent", "model"), MAX_NAME_CHARS) | dict.fromkeys(
    ("thread", "session", "call_id", "project", "directory", "rtk_version"), MAX_PATH_CHARS
)
_NAMES = {
    kind: [(field, limit) for field, limit in _NAME_CHARS.items() if field in kind.__struct_fields__]
    for kind in get_args(Fact)
}


class Packed(Struct, gc=False):
    """A row of `facts`, without its host."""

    key: str
    kind: str
    time_us: int
    project: str
    thread: str
    body: str


def pack(fact: Fact, host: str) -> Packed:
    for field, limit in _NAMES[type(fact)]:
        if len(name := getattr(fact, field)) > limit or not name.isprintable():
            setattr(fact, field, storable(name[:limit]))
    thread = ""
    if isinstance(fact, (Call, Turn)):
        kind = "turn" if isinstance(fact, Turn) else "capture" if fact.captured else "call"
        identity, thread = f"{fact.agent} {fact.key}", thread_key(fact)
    elif isinstance(fact, Decision):
        kind, identity = "decision", fact.key
    elif isinstance(fact, Claim):
        kind, identity = "claim", f"{host} {fact.time_us}"
    else:
        sizes = fact.rtk_input, fact.rtk_output, fact.raw_bytes, fact.filtered_bytes
        kind, identity = "measurement", repr((host, fact.project, fact.command, sizes))
    key = blake2b(f"{kind} {identity}".encode(errors="replace"), digest_size=12).hexdigest()
    return Packed(
        key, kind, fact.time_us, getattr(fact, "project", ""), thread, _ENCODER.encode(fact).decode()
    )


def thread_key(fact: Call | Turn) -> str:
    return f"{fact.agent} {fact.thread}" if fact.thread else ""


def merge(held: Packed, new: Packed, host: str) -> Packed:
    """Keep the fuller account, so that the order in which copies of a file are read does not matter."""
    old_fact, new_fact = (DECODERS[held.kind].decode(each.body) for each in (held, new))
    best = max(new_fact, old_fact, key=_rank)
    if isinstance(best, Turn):
        best = replace(
            best, **{name: max(getattr(old_fact, name), getattr(new_fact, name)) for name in _USAGE}
        )
    elif isinstance(best, Claim):
        best.label = new_fact.label or old_fact.label
    return replace(pack(best, host), key=held.key)


def _rank(fact: Fact) -> tuple[Any, ...]:
    if isinstance(fact, Call):
        known = fact.hook_absent, fact.outcome != "not_installed"
        return not fact.copied, not fact.output.estimated, fact.ended_us, known, fact.reopened, fact.session
    if isinstance(fact, Turn):
        return not fact.copied, fact.time_us if fact.kind == "usage" else -fact.time_us, fact.thread
    if isinstance(fact, Claim):
        return fact.commands, not fact.rounded, fact.input_tokens, fact.saved_tokens
    if isinstance(fact, Measurement):
        return not fact.estimated, fact.time_us
    return (fact.time_us,)
