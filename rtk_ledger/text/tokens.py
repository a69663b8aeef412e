"""Counts tokens as tiktoken does, or estimates them when its vocabulary cannot be had."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha1, sha256
from pathlib import Path

from platformdirs import user_cache_path

from rtk_ledger.errors import BadInput
from rtk_ledger.records import BYTES_PER_TOKEN

Count = Callable[[str], int]

DEFAULT_ENCODING = "o200k_base"
LOAD_SECONDS = 15.0
# tiktoken is quadratic in, and can panic on, one very long run of like characters.
_PIECE_CHARS = 100_000
# splintr gives tiktoken's tokens four times as fast. It gets a download only if that has tiktoken's own checksum.
_CHECKSUMS = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}
_TOKEN_BYTES = 4


class Tokenizer:
    """Loads the vocabulary on first use, so work that counts nothing never pays for it."""

    def __init__(self, encoding: str, load_seconds: float = LOAD_SECONDS) -> None:
        self.name = encoding
        self._load_seconds = load_seconds
        self._count: Count | None = None
        self._tried = False

    @property
    def exact(self) -> bool:
        if not self._tried:
            self._count = _load(self.name, self._load_seconds)
            self._tried = True
        return self._count is not None

    @property
    def gave_up(self) -> bool:
        return self._tried and self._count is None

    @property
    def fix(self) -> str:
        return (
            f"Tokens are estimates (bytes/4): the {self.name} vocabulary could not be downloaded. "
            "Go online once, or set TIKTOKEN_CACHE_DIR to a folder that holds it, and import again."
        )

    def keep_local(self) -> None:
        """From now on, count in this process and hold no other."""

    def count(self, text: str) -> int:
        if not self.exact or self._count is None:
            return -(-byte_length(text) // BYTES_PER_TOKEN)
        count = 0
        for at in range(0, len(text), _PIECE_CHARS):
            count += self._count(text[at : at + _PIECE_CHARS])
        return count


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def known_encoding(name: str) -> str:
    import tiktoken

    if name not in (known := tiktoken.list_encoding_names()):
        raise BadInput(f"Unknown encoding {name!r}. Use one of: {', '.join(known)}.")
    return name


def download_path(name: str) -> Path:
    """tiktoken names its copy of a vocabulary by the hash of its address."""
    address = f"https://openaipublic.blob.core.windows.net/encodings/{name}.tiktoken"
    return Path(_cache_folder(), sha1(address.encode(errors="replace"), usedforsecurity=False).hexdigest())


def _cache_folder() -> str:
    # tiktoken's own default is the temporary folder, which would mean a download after every clean-up.
    return os.environ.get("TIKTOKEN_CACHE_DIR") or str(
        user_cache_path("rtk-ledger", appauthor=False) / "tiktoken"
    )


def _load(name: str, seconds: float) -> Count | None:
    if count := _by_splintr(name):
        return count
    count = _by_tiktoken(name, seconds)
    # By now tiktoken may have downloaded it.
    return _by_splintr(name) or count


def _by_splintr(name: str) -> Count | None:
    try:
        vocabulary = download_path(name).read_bytes()
    except OSError:
        return None
    if sha256(vocabulary).hexdigest() != _CHECKSUMS.get(name):
        return None
    import splintr

    encode = splintr.Tokenizer.from_bytes(vocabulary, getattr(splintr, f"{name.upper()}_PATTERN")).encode_flat

    def count(text: str) -> int:
        # Half of a surrogate pair counts as the replacement character, as it does in tiktoken.
        whole = text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return len(encode(whole)) // _TOKEN_BYTES

    return count


def _by_tiktoken(name: str, seconds: float) -> Count | None:
    os.environ["TIKTOKEN_CACHE_DIR"] = _cache_folder()
    import tiktoken

    known_encoding(name)
    loaded: list[tiktoken.Encoding] = []

    def load() -> None:
        with suppress(OSError, ValueError):
            loaded.append(tiktoken.get_encoding(name))

    # The download has no time-out of its own; a daemon thread can be left behind.
    thread = threading.Thread(target=load, daemon=True)
    thread.start()
    thread.join(seconds)
    return (lambda text: len(loaded[0].encode_ordinary(text))) if loaded else None
