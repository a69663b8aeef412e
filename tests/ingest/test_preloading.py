"""Counting in the helper process gives what counting in this one does."""

import os

import pytest

from rtk_ledger.ingest.preloading import preloaded
from rtk_ledger.text import tokens
from tests.support import RECORDINGS, cli, exported

TEXTS = ["", "git status", "naïve \ud83d text\n" * 5000]


@pytest.fixture
def downloads(tmp_path, tokenizer):
    os.environ["TIKTOKEN_CACHE_DIR"] = str(tmp_path)
    tokens.download_path(tokenizer.name).touch()


def test_counts_are_the_same_before_and_after_the_helper_ends(downloads, tokenizer):
    expected = list(map(tokenizer.count, TEXTS))
    with preloaded(tokenizer.name) as early:
        assert list(map(early.count, TEXTS)) == expected
        early.keep_local()
        assert list(map(early.count, TEXTS)) == expected


def test_a_vocabulary_that_cannot_be_had_gives_marked_estimates(downloads, tokenizer, monkeypatch):
    monkeypatch.setattr(tokens, "_load", lambda *_: None)
    with preloaded(tokenizer.name) as early:
        assert (early.count("12345"), early.exact, early.gave_up) == (2, False, True)


def test_an_import_gives_the_same_entries(downloads, tmp_path):
    home = RECORDINGS / "claude-code/rtk-1.1.0/home"
    cli("import", "--home", home, "--db", tmp_path / "helped.db")
    cli("import", "--home", home, "--db", tmp_path / "alone.db", TIKTOKEN_CACHE_DIR=tmp_path / "none")
    assert exported("--db", tmp_path / "helped.db") == exported("--db", tmp_path / "alone.db") != []
